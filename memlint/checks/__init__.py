"""The evidence that rules judge by: one package a kind, each with its fixtures."""
