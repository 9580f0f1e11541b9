"""What changes files: fixes, decisions, restoring, importing and setting up."""
