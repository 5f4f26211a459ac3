"""The spaCy components, their extension attributes and their scorers."""
