"""What developers ask of Chrome's DevTools."""
