"""Constituents, abstraction, word orders, and the alignment of words and phrases."""
