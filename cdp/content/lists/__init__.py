"""From the rows and cards that a page has drawn to named columns. No I/O."""
