"""Keeping passwords, secrets and credentials out of what we show and write. No I/O."""
