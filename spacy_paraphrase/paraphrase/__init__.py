"""Paraphrasing a sentence, in five steps, which `engine.rewrite` runs from the second on.

1. Plan: `sentences` finds the sentences and `protection` the text that they must keep. `planner`
   gives each a `plan.Plan`, which lists the requests to REAP.
2. Write: `masking` makes each request a prompt, and a decoder from `reap` writes an output.
3. Filter: `filters` drops the outputs that fail a cheap test, and makes candidates of the rest.
4. Verify: `verification` has the two models of `verifier` score each candidate.
5. Choose: `selection` picks candidates that are sound and unlike one another.

`joining` then puts a text together from its sentences. `reasons` names every way to fail, and
`thresholds` has the numbers that decide. Two uses are built on top: `augmenting` grows a labelled
data set, and `rewording` rewrites a page in place.
"""
