"""Turning the publishers' raw files into the data folder that training and the benchmarks read.

`reader` verifies and reads the downloads. Each corpus has a converter, a function that takes a
`Reader` and yields `rows`, and `catalogue` lists the converters. `run` calls them, removes the test
sentences from their rows, and writes the folder.
"""
