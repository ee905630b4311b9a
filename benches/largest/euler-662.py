"""The problem has no input."""
