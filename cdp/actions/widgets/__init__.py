"""Setting each kind of field, and telling what the page made of it."""
