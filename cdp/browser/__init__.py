"""Finding, launching and owning a browser and its targets."""
