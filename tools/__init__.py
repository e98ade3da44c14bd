"""The product's surface: one registry of tools, and the interfaces derived from it."""
