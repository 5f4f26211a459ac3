"""Turning corpora into the Docs that each component trains on."""
