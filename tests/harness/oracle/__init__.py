"""Holds replies against an independent reading of the page. docs/benchmarks.md has the method."""
