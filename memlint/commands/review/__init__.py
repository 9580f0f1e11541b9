"""`memlint review`."""
