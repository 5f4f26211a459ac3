"""An owner and what it owns: the museum's address, the address of the museum."""

from collections.abc import Iterator

from .clauses import NOMINAL, RISKY, Clause, Draft, Part, child, phrase, words

ATTRIBUTES = words(
    """name title address id price cost size population capital location age author owner
    height weight length capacity director budget rating value colour color cause purpose result"""
)
# After these nouns, "of" introduces no owner.
_PARTITIVE = words(
    """kind sort type number amount lot rest part half majority bulk remainder pair couple group
    piece bit cup glass bottle box bag top bottom front back middle end side city town state island
    month year day case idea question fact matter use lack course sake"""
)


def to_of(clause: Clause) -> Iterator[Draft]:
    for noun in clause.span:
        owner = child(noun, "poss") if noun.pos_ == "NOUN" else None
        if not owner or owner.pos_ not in NOMINAL or owner.ent_type_ in ("DATE", "TIME"):
            continue
        whose = phrase(owner, clause.span)
        owned = noun.doc[whose.end : noun.i + 1]
        if noun.conjuncts or any(t.tag_ == "CC" or t.lower_ == "own" for t in owned):
            continue
        if noun.n_rights and noun.nbor().lower_ == "of":
            continue
        is_simple = not noun.n_rights and not any(t.tag_ in ("JJS", "RBS", "CD") for t in owned)
        # A bare common noun names a kind, as in "children's books", rather than an owner.
        if len(whose) > (1 if owner.pos_ == "PROPN" else 2) and whose[-1].tag_ == "POS":
            # A name of one word is most often a person's, whatever its entity label.
            named = owner.ent_type_ == "PERSON" or len(whose) == 2 and owner.ent_type_ != "GPE"
            person = named or whose[0].tag_ == "PRP$"
            trust = 0.85 if noun.lemma_ in ATTRIBUTES else 0.7 * (RISKY if person else 1)
            trust *= 1 if is_simple else RISKY
            turned: list[Part] = ["the", owned, "of", whose[:-1]]
            yield Draft("genitive", trust, [clause.before(whose), *turned, clause.after(noun)])


def from_of(clause: Clause) -> Iterator[Draft]:
    for noun in clause.span[:-2]:
        the = noun.left_edge
        if noun.pos_ != "NOUN" or noun.lemma_ in _PARTITIVE or the.lower_ != "the":
            continue
        owner = child(noun.nbor(), "pobj") if noun.nbor().lower_ == "of" else None
        if not owner or owner.pos_ not in NOMINAL or owner.n_rights or noun.conjuncts:
            continue
        whose = phrase(owner, clause.span)
        if not 0 < len(whose) < 6 or owner.ent_type_ in ("DATE", "TIME", "MONEY", "PERCENT"):
            continue
        is_definite = owner.tag_ == "NNP" or whose[0].lower_ in words("the each every my this")
        if not is_definite and whose[0].tag_ not in ("DT", "PRP$"):
            continue  # "the cost of living"
        ends_in_s = owner.text.endswith("s")
        is_simple = is_definite and noun.n_rights == 1 and len(whose) < 4 and not ends_in_s
        trust = 0.8 * (1 if is_simple and noun.lemma_ in ATTRIBUTES else RISKY)
        mark = "'" if ends_in_s and owner.tag_ in ("NNS", "NNPS") else "'s"
        turned: list[Part] = [whose, mark, noun.doc[the.i + 1 : noun.i + 1]]
        yield Draft("genitive", trust, [clause.before(the), *turned, clause.after(whose)])
