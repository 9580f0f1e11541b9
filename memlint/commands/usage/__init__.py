"""`memlint usage`."""
