"""The code that runs in pages: ES modules in js/, and the typed way to call them."""
