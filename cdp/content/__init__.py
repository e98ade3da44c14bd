"""What a page says: its text, the hits of a search, and its tables."""
