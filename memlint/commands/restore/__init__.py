"""`memlint restore`."""
