"""Scoring a trained pipeline.

`scoring` is the command `evaluate`: it reads `cases`, has `trials` write outputs for them, and
applies `measures`. `comparison` is the command `report`. `reports` formats the results of both.
"""
