"""The search for word orders, and decoding and checking of paraphrases."""
