"""From sentences to orders (SOW), and from orders to checked paraphrases (REAP)."""
