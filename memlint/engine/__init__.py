"""Plugins, fixtures, the run, and new against existing. It names no rule, check or agent."""
