"""Rules that rearrange a sentence from its dependency parse, with no neural network.

Start at `rearranging`, which runs the rules. A rule is a function from a `Clause` to any number of
`Draft`s, both of which `clauses` defines, and `realisation` turns a draft into text. The other
modules hold the rules, by the part of grammar that they deal with.

A rule's docstring gives an example, with "->" between a source and its rewrite. The numbers in a
rule are its trust in the move, which `Draft` explains.
"""
