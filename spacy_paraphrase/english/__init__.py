"""Facts about the English language."""
