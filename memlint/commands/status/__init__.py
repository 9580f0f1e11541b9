"""`memlint status`."""
