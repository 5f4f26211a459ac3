"""REAP (REarrangement Aware Paraphrasing), the model that writes a rewrite of a sentence.

- `codecs` turns a `Prompt` into token ids, and ids into text.
- `rewriter` is the base of the two networks: `network`, an adapter on one of the `bases`, and
  `paper`, the original model. `packing` speeds up the training of a T5.
- `decoders` says what a decoder is asked. `greedy` decodes a T5 with the forward pass in `t5`,
  `beams` decodes the others, and `loading.make_decoder` chooses between them.
"""
