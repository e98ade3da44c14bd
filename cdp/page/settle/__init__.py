"""Waiting for the work that an action caused, and no longer."""
