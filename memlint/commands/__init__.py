"""The commands, one module each: its options, its work and its view."""
