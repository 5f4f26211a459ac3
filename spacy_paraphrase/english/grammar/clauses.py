"""What the rules share: the clauses they work on, the drafts they return, and tree look-ups."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..negation import SCOPING_NEGATIONS

Part = Span | Token | str
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
NOMINAL = ("NOUN", "PROPN")
CLAUSAL = ("relcl", "acl", "advcl", "ccomp", "pcomp", "csubj")

# Trust in a move that is often awkward or wrong is multiplied by this. That puts it below what is
# offered unasked, so the move is tried only when its construction is asked for by name.
RISKY = 0.49


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SAYING = words(
    """say tell add announce report explain note warn argue claim state write insist admit confirm
    acknowledge conclude estimate predict believe think suggest stress recall find show reply"""
)
QUERYING = words("find show list return give display count compute select")
_SCOPED = words("any anything each every everyone only both all some many more most much other")
_BOUND = words("his her its their own itself himself herself themselves myself ourselves")
_PLURAL = words("we us they them you these those many several few both")


class Inflected(str):
    """Another form of a token, which takes that token's place in an order: "him" for "he"."""

    token: Token

    def __new__(cls, text: str, token: Token) -> "Inflected":
        made = super().__new__(cls, text)
        made.token = token
        return made


class Draft(NamedTuple):
    """A new wording of a clause. `trust` is a rough chance that it is sound.

    One that `is_rough` has the right order, but words that REAP has to mend.
    """

    kind: str
    trust: float
    parts: Sequence[Part]
    is_rough: bool = False


class Clause(NamedTuple):
    verb: Token
    span: Span
    asks: bool
    is_main: bool = True

    def before(self, part: Span | Token) -> Span:
        return self.span.doc[self.span.start : part.i if isinstance(part, Token) else part.start]

    def after(self, part: Span | Token) -> Span:
        return self.span.doc[part.i + 1 if isinstance(part, Token) else part.end : self.span.end]

    @property
    def is_spliced(self) -> bool:
        """Whether the span holds a second clause that no conjunction ties to the first."""
        return any(t.text in (";", ":", "--", "—") for t in self.span) or any(
            t.dep_ in ("ccomp", "parataxis") and t.i >= self.span.start for t in self.verb.lefts
        )

    @property
    def is_compound(self) -> bool:
        """Whether a second predicate would come under, or escape, whatever is moved."""
        joined = (t for t in self.verb.rights if t.dep_ in ("conj", "cc", "parataxis"))
        return any(t.i < self.span.end for t in joined) or self.is_spliced

    @property
    def is_command(self) -> bool:
        return self.verb.tag_ == "VB" and not child(self.verb, *SUBJECTS) and not self.asks


def child(token: Token, *roles: str) -> Token | None:
    return next((t for t in token.children if t.dep_ in roles), None)


def trim(span: Span) -> Span:
    """The span without commas or spaces at its edges."""
    doc, start, end = span.doc, span.start, span.end
    while start < end and doc[start].text.strip() in (",", ""):
        start += 1
    while start < end and doc[end - 1].text.strip() in (",", ""):
        end -= 1
    return doc[start:end]


def phrase(token: Token, within: Span) -> Span:
    start = max(token.left_edge.i, within.start)
    return trim(token.doc[start : max(start, min(token.right_edge.i + 1, within.end))])


def has_comma(span: Span) -> bool:
    return any(t.text == "," for t in span)


def closed(span: Span) -> list[Part]:
    """A noun phrase, and the comma that a final aside in it needs when more words follow."""
    aside = has_comma(span) and not span.root.conjuncts
    return [span, ","] if aside else [span]


def is_negative(span: Span) -> bool:
    return any(t.norm_ in SCOPING_NEGATIONS for t in span)


def is_bound(*phrases: Span) -> bool:
    """Quantifiers and bound pronouns change their sense when they change places."""
    return any(is_negative(p) or any(t.lower_ in _SCOPED | _BOUND for t in p) for p in phrases)


def is_plural(noun: Token) -> bool:
    members = (noun, *noun.conjuncts, *noun.lefts)
    joined = any(t.lower_ == "and" for m in members if m.pos_ != "ADJ" for t in m.rights)
    return joined or noun.tag_ in ("NNS", "NNPS") or noun.lower_ in _PLURAL


def opens_question(span: Span) -> bool:
    first = span[0]
    if first.tag_.startswith("W"):
        return first.head.dep_ not in ("advcl", "csubj")
    return first.pos_ == "AUX" and first.tag_ not in ("VB", "VBG") and not is_negative(span[:2])


def is_statement(verb: Token | None, span: Span) -> bool:
    subject = child(verb, *SUBJECTS) if verb else None
    if verb is None or subject is None or len(span) < 2:
        return False
    return span.start <= subject.i < verb.i < span.end and not opens_question(span)


def clauses(body: Span, asks: bool) -> Iterator[Clause]:
    """The main clause less any "but" or "well", then reported and coordinated clauses."""
    verb, span = body.root, body
    while len(span) > 2 and span[0].lower_ != "please" and span[0] != verb:
        if span[0].dep_ not in ("cc", "intj") and span[0].lower_ not in ("so", "yet"):
            break
        span = trim(span[1:])
    if not span:
        return
    main = Clause(verb, span, asks or opens_question(span))
    yield main
    reported = child(verb, "ccomp")
    if reported and verb.lemma_ in SAYING and (inner := phrase(reported, span)):
        inner = inner[1:] if inner[0].lower_ == "that" and inner[0].dep_ == "mark" else inner
        if (
            reported.i in range(inner.start, inner.end)
            and child(reported, *SUBJECTS)
            and not inner[0].tag_.startswith("W")
        ):
            yield Clause(reported, inner, False, is_main=False)
    link, second = child(verb, "cc"), child(verb, "conj")
    if link and second and verb < link < second and child(second, *SUBJECTS):
        for head, half in ((verb, trim(main.before(link))), (second, trim(main.after(link)))):
            if half.start <= head.i < half.end:
                yield Clause(head, half, main.asks, is_main=False)


def subordinate_clauses(body: Span) -> Iterator[Clause]:
    """Yield each adverbial or complement clause that has a subject, less its conjunction."""
    for verb in body:
        subject = child(verb, *SUBJECTS) if verb.dep_ in ("advcl", "ccomp") else None
        if subject is not None and body.start <= subject.left_edge.i < verb.i:
            is_finite = any(t.tag_ in ("VBD", "VBZ", "VBP", "MD") for t in (*verb.lefts, verb))
            if is_finite and not subject.tag_.startswith("W"):
                span = body.doc[subject.left_edge.i : phrase(verb, body).end]
                yield Clause(verb, span, False, is_main=False)
