"""Rules that rearrange a sentence from its dependency parse, with no generator."""
