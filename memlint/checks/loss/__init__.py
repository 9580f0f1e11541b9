"""What a tree has lost, against its base and its recent history."""
