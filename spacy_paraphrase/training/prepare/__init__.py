"""Turning corpora into the Docs that each component trains on.

| component | entry point | helpers |
|---|---|---|
| SOW and REAP | `paraphrases`, `rewrites` | `annotation`, `synthetic` |
| the AMR parser | `amr` | `amr_corrections` |
| the detector | `pairs` | `hard_pairs` |
"""
