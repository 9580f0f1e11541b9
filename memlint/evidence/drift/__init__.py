"""Citations of code that git shows to be gone."""
