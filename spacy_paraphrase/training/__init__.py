"""From files of paraphrases to training examples, and from checkpoints to shipped weights."""
