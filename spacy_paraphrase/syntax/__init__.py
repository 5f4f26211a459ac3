"""Dependency and constituent trees."""
