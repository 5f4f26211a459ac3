"""Deciding whether two texts mean the same, and saying where they differ.

Start with `judge`, which takes a pair through these modules:

- `limits` refuses what cannot be compared, and `restating` gives quantities the same terms.
- `reader` turns a text into an `analysis`: its words, its numbers and its graph.
- `encoder` reads both texts together, and `features` turns all this into numbers.
- `classifier` scores those with SVMs, in stages. A `recipes.Recipe` says which features they see.
- `explainer` reports the `differences` when a caller asks for them.

`search` uses the judge to find duplicates and matches without scoring every pair.
"""
