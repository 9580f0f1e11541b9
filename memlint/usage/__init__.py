"""Usage logs: one reader a format."""
