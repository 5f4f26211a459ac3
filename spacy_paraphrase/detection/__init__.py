"""Deciding whether two texts mean the same, and saying where they differ."""
