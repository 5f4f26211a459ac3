"""Reading the files that training learns from.

`files` reads a user's or a public corpus, and `mix` says which files to read. `rewrites` and
`judged` read the project's own corpora. `prepared` stores the Docs that are made from all these.
"""
