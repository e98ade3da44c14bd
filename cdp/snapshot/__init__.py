"""Seeing a page: the tiers, the page model, refs, outlines and diffs."""
