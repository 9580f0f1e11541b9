"""Facts about memories, worked out from git, the records and the usage logs."""
