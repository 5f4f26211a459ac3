"""What the rules share: the clauses they read, the drafts they return, and tree queries."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from ...text.words import align_words
from ..inflection import Agreement, finite_form
from ..negation import SCOPING_NEGATIONS
from ..vocabulary import MONTHS, WEEKDAYS, word_set

Part = Span | Token | str  # A draft is made of the source's tokens and of new words.

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
TENSED = ("VBD", "VBZ", "VBP")
FINITE = (*TENSED, "MD")
NOMINAL = ("NOUN", "PROPN")
CLAUSAL = ("relcl", "acl", "advcl", "ccomp", "pcomp", "csubj")

# Trust in a move that is often awkward or wrong is multiplied by this. That puts it below what is
# offered unasked, so the move is tried only when its construction is asked for by name.
RISKY = 0.49


SAYING = word_set(
    """say tell add announce report explain note warn argue claim state write insist admit confirm
    acknowledge conclude estimate predict believe think suggest stress recall find show reply"""
)
QUERYING = word_set("find show list return give display count compute select")
_QUANTIFIERS = word_set(
    "any anything each every everyone only both all some many more most much other"
)
_BOUND_PRONOUNS = word_set(
    "his her its their own itself himself herself themselves myself ourselves"
)
_PLURAL = word_set("we us they them you these those many several few both")

_TIMES = word_set(
    """today tomorrow yesterday tonight morning afternoon evening night noon midnight day week
    weekend month year decade century hour minute time moment spring summer autumn winter season
    quarter pm am p.m. a.m. o'clock future past ago dawn dusk sunrise sunset"""
).union(WEEKDAYS, set(MONTHS) - {"may"})


class Inflected(str):
    """Another form of a token, such as "him" for "he", which takes its place in a word order."""

    token: Token

    def __new__(cls, text: str, token: Token) -> "Inflected":
        """Return `text`, marked as a form of `token`."""
        form = super().__new__(cls, text)
        form.token = token
        return form


class Draft(NamedTuple):
    """A new wording of a clause.

    `kind` names the move. `trust` is an estimate of the chance that the result is grammatical and
    keeps the meaning. A draft that `is_rough` has the right order, but words that REAP has to mend.
    """

    kind: str
    trust: float
    parts: Sequence[Part]
    is_rough: bool = False


class Clause(NamedTuple):
    """A verb, with the tokens around it that a rule may rearrange."""

    verb: Token
    span: Span
    is_question: bool
    is_main: bool = True

    def before(self, part: Span | Token) -> Span:
        """Return the clause's tokens before that part."""
        return self.span.doc[self.span.start : part.i if isinstance(part, Token) else part.start]

    def after(self, part: Span | Token) -> Span:
        """Return the clause's tokens after that part."""
        return self.span.doc[part.i + 1 if isinstance(part, Token) else part.end : self.span.end]

    @property
    def is_spliced(self) -> bool:
        """Say whether the span holds a second clause that no conjunction ties to the first."""
        return any(t.text in (";", ":", "--", "—") for t in self.span) or any(
            t.dep_ in ("ccomp", "parataxis") and t.i >= self.span.start for t in self.verb.lefts
        )

    @property
    def is_compound(self) -> bool:
        """Say whether a second predicate would come under, or escape, whatever is moved."""
        joined = (t for t in self.verb.rights if t.dep_ in ("conj", "cc", "parataxis"))
        return any(t.i < self.span.end for t in joined) or self.is_spliced

    @property
    def is_command(self) -> bool:
        """Say whether the clause is an imperative."""
        return self.verb.tag_ == "VB" and not child(self.verb, *SUBJECTS) and not self.is_question


def child(token: Token, *deps: str) -> Token | None:
    """Return the token's first child that has one of these dependency labels, if there is one."""
    return next((t for t in token.children if t.dep_ in deps), None)


def trim(span: Span) -> Span:
    """Return the span without commas or spaces at its edges."""
    doc, start, end = span.doc, span.start, span.end
    while start < end and doc[start].text.strip() in (",", ""):
        start += 1
    while start < end and doc[end - 1].text.strip() in (",", ""):
        end -= 1
    return doc[start:end]


def phrase(token: Token, within: Span) -> Span:
    """Return the token's subtree as far as it lies `within` a span, without commas at its edges."""
    start = max(token.left_edge.i, within.start)
    return trim(token.doc[start : max(start, min(token.right_edge.i + 1, within.end))])


def has_comma(span: Span) -> bool:
    """Say whether the span has a comma."""
    return any(t.text == "," for t in span)


def with_closing_comma(span: Span) -> list[Part]:
    """Return a noun phrase, with the comma that ends an aside in it if more words follow."""
    has_aside = has_comma(span) and not span.root.conjuncts
    return [span, ","] if has_aside else [span]


def is_negative(span: Span) -> bool:
    """Say whether the span has a word that negates, or nearly does."""
    return any(t.norm_ in SCOPING_NEGATIONS for t in span)


def is_order_sensitive(*phrases: Span) -> bool:
    """Say whether a phrase has a quantifier, negation or pronoun whose sense a move changes."""
    return any(
        is_negative(p) or any(t.lower_ in _QUANTIFIERS | _BOUND_PRONOUNS for t in p)
        for p in phrases
    )


def is_plural(noun: Token) -> bool:
    """Say whether a noun is plural, by its form or by a coordination with "and"."""
    members = (noun, *noun.conjuncts, *noun.lefts)
    is_coordinated = any(t.lower_ == "and" for m in members if m.pos_ != "ADJ" for t in m.rights)
    return is_coordinated or noun.tag_ in ("NNS", "NNPS") or noun.lower_ in _PLURAL


def agreement_of(subject: Token) -> Agreement:
    """Return the person and number that a subject gives to its verb."""
    if is_plural(subject):
        return "plural"
    return "first singular" if subject.lower_ in ("i", "me") else "third singular"


def agreeing(lemma: str, is_past: bool, subject: Token) -> str:
    """Return the present or past form of a verb that agrees with the subject."""
    return finite_form(lemma, is_past, agreement_of(subject))


def opens_question(span: Span) -> bool:
    """Say whether the span starts as a question does, with a question word or an auxiliary."""
    first = span[0]
    if first.tag_.startswith("W"):
        return first.head.dep_ not in ("advcl", "csubj")
    return first.pos_ == "AUX" and first.tag_ not in ("VB", "VBG") and not is_negative(span[:2])


def is_statement(verb: Token | None, span: Span) -> bool:
    """Say whether the span holds the verb after its subject, and is no question."""
    subject = child(verb, *SUBJECTS) if verb else None
    if verb is None or subject is None or len(span) < 2:
        return False
    return span.start <= subject.i < verb.i < span.end and not opens_question(span)


def clauses(body: Span, is_question: bool) -> Iterator[Clause]:
    """Yield the main clause without any "but" or "well", then reported and coordinated clauses."""
    verb, span = body.root, body
    while len(span) > 2 and span[0].lower_ != "please" and span[0] != verb:
        if span[0].dep_ not in ("cc", "intj") and span[0].lower_ not in ("so", "yet"):
            break
        span = trim(span[1:])
    if not span:
        return
    main = Clause(verb, span, is_question or opens_question(span))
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
                yield Clause(head, half, main.is_question, is_main=False)


def subordinate_clauses(body: Span) -> Iterator[Clause]:
    """Yield each adverbial or complement clause that has a subject, without its conjunction."""
    for verb in body:
        subject = child(verb, *SUBJECTS) if verb.dep_ in ("advcl", "ccomp") else None
        if subject is not None and body.start <= subject.left_edge.i < verb.i:
            is_finite = any(t.tag_ in FINITE for t in (*verb.lefts, verb))
            if is_finite and not subject.tag_.startswith("W"):
                span = body.doc[subject.left_edge.i : phrase(verb, body).end]
                yield Clause(verb, span, False, is_main=False)


def is_time(token: Token) -> bool:
    """Say whether a noun, or a preposition's object, names a time."""
    noun = child(token, "pobj") if token.dep_ == "prep" else token
    if noun is None:
        return False
    return noun.lower_.removesuffix("s") in _TIMES or noun.ent_type_ in ("DATE", "TIME")


def counterparts(source: Span, output: Span) -> dict[Token, Token]:
    """Return the output's token for each of the source's words that it has kept."""
    links = align_words([token.text for token in source], [token.text for token in output])
    return {source[i]: output[j] for i, j in links.items()}
