"""What `memlint status` shows."""
