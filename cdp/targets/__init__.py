"""Which element a target means."""
