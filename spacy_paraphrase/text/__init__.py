"""Handling text without a model: passages, literals, typography, word orders and alignment."""
