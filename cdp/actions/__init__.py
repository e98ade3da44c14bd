"""Acting on a page: the mouse, the keyboard, files and forms."""
