"""SOW (Source Order reWriting), which proposes word orders for a sentence.

1. `abstraction` picks pairs of constituents, and hides each pair behind placeholders.
2. `network` rewrites such a pattern, by the beam search in `decoding`.
3. `rules` turns the likeliest rewritten patterns into rules that reorder one phrase.
4. `search` combines the rules down the tree into whole orders.

`mining` finds the network's training examples in pairs of paraphrases.
"""
