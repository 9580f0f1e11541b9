"""Links between memories, and the index."""
