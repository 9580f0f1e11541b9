"""The rule engine: plugins, fixtures, the run, and new against existing."""
