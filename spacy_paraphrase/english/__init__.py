"""Facts about the English language, and the rules of grammar that are built on them.

The modules here hold word lists and word forms. `grammar` rearranges a parsed sentence by rule, and
`constructions` groups those rules by the construction that a user can ask for.
"""
