"""Paraphrasing a sentence: plan, write, filter, verify and choose. `engine` runs these steps."""
