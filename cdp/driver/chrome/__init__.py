"""The driver for Chrome, on raw CDP."""
