"""Adding memlint to a repository: the git hook and the workflow."""
