"""Decoding with REAP: from prompts to texts."""
