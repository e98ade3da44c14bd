"""Acting on a page: targets, the mouse, the keyboard and forms."""
