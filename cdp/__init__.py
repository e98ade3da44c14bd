"""The browser library: drives Chrome over the DevTools protocol. Knows nothing of MCP."""
