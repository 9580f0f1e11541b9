"""What manifests and task files declare, now and in the past. They are parsed, and never run."""
