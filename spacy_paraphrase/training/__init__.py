"""Everything between a user's data and a trained, packaged pipeline.

The steps run in this order:

1. `conversion` turns downloaded public corpora into a data folder.
2. `corpora` reads that folder, or a user's file, as a mix file directs.
3. `prepare` parses and aligns the data into the Docs that each component trains on.
4. `runs` trains a component, and `verifier` the verifier. Both use `loop` and `checkpoints`.
5. `packaging` writes weight files, joins the components into a pipeline, and builds a wheel.
6. `evaluation` scores that pipeline.

`augmenter` stands apart: it adds paraphrases to the training data of a user's own spaCy model.
"""
