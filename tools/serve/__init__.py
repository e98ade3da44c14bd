"""The servers that expose the registry."""
