"""The registry, the dispatcher, and the sessions that calls run in."""
