"""Testing whether a spaCy pipeline's predictions stay the same when its input is paraphrased."""
