"""Sentences, protected text, typography, word orders and the alignment of wordings."""
