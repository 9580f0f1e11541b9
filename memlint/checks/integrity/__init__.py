"""Faults in a memory's own text."""
