"""`memlint hook`."""
