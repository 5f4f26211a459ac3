"""Wrong parses, on which no rule may raise."""

from spacy.tokens import Doc


def labels_of(docs):
    return sorted({token.dep_ for doc in docs for token in doc} - {"ROOT"})


def misparsed(doc, labels, count, rng):
    """Return a copy in which `count` tokens have a random label, and any ancestor as their head."""
    heads, deps = [t.head.i for t in doc], [t.dep_ for t in doc]
    for token in rng.sample([t for t in doc if t.dep_ != "ROOT"], count):
        deps[token.i] = rng.choice(labels)
        heads[token.i] = rng.choice(list(token.ancestors)).i
    return Doc(
        doc.vocab,
        words=[t.text for t in doc],
        spaces=[bool(t.whitespace_) for t in doc],
        tags=[t.tag_ for t in doc],
        pos=[t.pos_ for t in doc],
        lemmas=[t.lemma_ for t in doc],
        heads=heads,
        deps=deps,
    )
