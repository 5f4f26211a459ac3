"""An owner and what it owns: the museum's address, the address of the museum."""

from collections.abc import Iterator

from .clauses import NOMINAL, Clause, Draft, Part, child, phrase, words

ATTRIBUTES = words(
    """name title address id price cost size population capital location age author owner
    height weight length capacity director budget rating value colour color cause purpose result"""
)


def to_of(clause: Clause) -> Iterator[Draft]:
    for noun in clause.span:
        owner = child(noun, "poss") if noun.pos_ == "NOUN" else None
        if not owner or owner.pos_ not in NOMINAL or owner.ent_type_ in ("DATE", "TIME"):
            continue
        whose = phrase(owner, clause.span)
        owned = noun.doc[whose.end : noun.i + 1]
        if noun.n_rights or noun.conjuncts:
            continue
        if any(t.tag_ in ("JJS", "RBS", "CD", "CC") or t.lower_ == "own" for t in owned):
            continue
        # A bare common noun names a kind, as in "children's books", rather than an owner.
        if len(whose) > (1 if owner.pos_ == "PROPN" else 2) and whose[-1].tag_ == "POS":
            # A name of one word is most often a person's, whatever its entity label.
            named = owner.ent_type_ == "PERSON" or len(whose) == 2 and owner.ent_type_ != "GPE"
            person = named or whose[0].tag_ == "PRP$"
            trust = 0.85 if noun.lemma_ in ATTRIBUTES else 0 if person else 0.7
            turned: list[Part] = ["the", owned, "of", whose[:-1]]
            yield Draft("genitive", trust, [clause.before(whose), *turned, clause.after(noun)])


def from_of(clause: Clause) -> Iterator[Draft]:
    for noun in clause.span[:-2]:
        if noun.lemma_ not in ATTRIBUTES or noun.left_edge.lower_ != "the" or noun.conjuncts:
            continue
        owner = child(noun.nbor(), "pobj") if noun.nbor().lower_ == "of" else None
        if not owner or owner.pos_ not in NOMINAL or owner.n_rights or noun.n_rights > 1:
            continue
        whose, the = phrase(owner, clause.span), noun.left_edge
        if not 0 < len(whose) < 4 or owner.text.endswith("s"):
            continue
        if owner.tag_ == "NNP" or whose[0].lower_ in ("the", "each", "every", "my", "this"):
            turned: list[Part] = [whose, "'s", noun.doc[the.i + 1 : noun.i + 1]]
            yield Draft("genitive", 0.8, [clause.before(the), *turned, clause.after(whose)])
