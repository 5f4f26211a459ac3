"""Turning the publishers' raw files into the data folder that training and the benchmarks read.

`assets` verifies the files and `reader` reads them. One converter a corpus, listed in `catalogue`,
turns them into `rows`. `held_out` removes test sentences from those, and `folder` writes them.
`run` does all of this in order.
"""
