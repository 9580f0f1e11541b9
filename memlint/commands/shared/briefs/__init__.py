"""The evidence against one memory, for `review` and `explain`."""
