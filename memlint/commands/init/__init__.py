"""`memlint init`."""
