"""The entry points of js/index.js as typed methods, one module for each area."""
