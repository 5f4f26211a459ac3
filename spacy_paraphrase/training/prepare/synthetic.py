"""Training pairs that rules make or change, to teach REAP what the corpora do not.

`synthesise` makes passives, clefts, causal rewrites and moved adjuncts from plain sentences.
Corpora have too few of them for REAP to learn that a flipped order needs a new construction.
`add_noise` changes both sides of a pair alike, which teaches REAP to copy what it has never seen.
None of these rules runs when a user's text is paraphrased.
"""

import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from spacy.tokens import Doc, Span, Token

from ...english.grammar.voice import NO_SIMPLE_PASSIVE, learn_participles, simple_passive
from ...english.inflection import OBJECT_CASE
from ...english.negation import NEGATIVE_QUANTIFIERS
from .annotation import Pair

_QUANTIFIERS = NEGATIVE_QUANTIFIERS | {"any", "anything", "few", "each", "every", "only"}
_SETTING = {"after", "before", "during", "despite", "throughout", "until", "since", "without"}
_CAUSAL = {"because", "since"}
_MAX_CLEFT_TOKENS = 6  # A longer object is not fronted.
_PASSIVES_PER_CLEFT = 4
_BACKWARD_SHARE = 0.25  # This share of the pairs has the rewrite as its source.

_SUBSTITUTED_SHARE = 0.16  # This share of the pairs gets a placeholder or a rare string.
_STOP_CHANCE = 0.7  # After each substitution, this is the chance that there is no other.
# A draw from 0 to 1 gives a pair the first of these styles whose bound lies above it.
_TOKENISED, _LOWER_CASE, _LOWER_UNSTOPPED, _UNSTOPPED, _WITH_EMOJI = 0.02, 0.04, 0.07, 0.10, 0.105

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b")
_NUMBER = re.compile(r"(?<= )\d+(?=[ ?]|\.$)")
_NOUN = re.compile(r"(?<=\bthe )[a-z]{4,}\b")
_SLOTS = ["city", "name", "user", "date", "product", "item", "place", "company", "first_name", "0"]
_SYLLABLES = "ka zu mi rø bé xi ñe vlo ög tch ła qu dra sjö wy nà ek ush ří om".split()
_EMOJI = "😀🙏🎉👍😢🔥🚀✨☕"


def _phrase(token: Token) -> Span:
    return token.doc[token.left_edge.i : token.right_edge.i + 1]


def _mid_sentence(span: Span) -> str:
    """Return the span's text as it would stand inside a sentence."""
    text = span.text.strip(", ")
    if len(span) and span.start == 0 and span[0].pos_ != "PROPN" and span[0].text != "I":
        return text if span[0].ent_type_ in ("NORP", "PERSON") else text[0].lower() + text[1:]
    return text


def _sentence(*parts: str) -> str:
    """Join the parts into a sentence with a capital and a full stop."""
    text = " ".join(filter(None, parts)).replace(" ,", ",")
    return f"{text[0].upper()}{text[1:]}."


def statement_root(doc: Doc) -> Token | None:
    """Return the root of a single statement with no quotation, bracket or colon, or else None."""
    roots = [token for token in doc if token.dep_ == "ROOT"]
    is_plain = len(roots) == 1 and doc[-1].text == "." and set(doc.text).isdisjoint('"():;')
    return roots[0] if is_plain else None


def _simple_clause(root: Token) -> tuple[Span, Span, Span] | None:
    """Return the subject, object and rest of "subject (auxiliary) verb object rest", or None."""
    doc, roles = root.doc, {child.dep_: child for child in root.children}
    others = roles.keys() - {"nsubj", "dobj", "aux", "prep", "npadvmod", "advcl", "punct"}
    if others or not {"nsubj", "dobj"} <= roles.keys() or root.tag_ == "VBG":
        return None
    subject, thing = _phrase(roles["nsubj"]), _phrase(roles["dobj"])
    if subject.start or root.i - subject.end != ("aux" in roles) or thing.start != root.i + 1:
        return None
    words = {token.lower_ for token in doc[: thing.end]}
    first = thing[0].lower_
    refers_to_subject = first in ("his", "her", "its", "their") or "sel" in first  # "-self"
    if refers_to_subject or words & _QUANTIFIERS or "," in words:
        return None
    return subject, thing, doc[thing.end : -1]


def passive(root: Token, participles: Mapping[str, str]) -> str | None:
    """Return the passive of a simple clause, or None if it has none."""
    if not (clause := _simple_clause(root)):
        return None
    subject, patient, rest = clause
    start = simple_passive(root.doc[subject.end : root.i + 1], patient, participles)
    if start is None:
        return None
    return _sentence(
        start, OBJECT_CASE.get(subject.text.lower(), _mid_sentence(subject)), rest.text
    )


def cleft(root: Token) -> str | None:
    """Return a simple clause as "It was the fence that we painted.", or None if it has no cleft."""
    clause = _simple_clause(root)
    if not clause or root.lemma_ in NO_SIMPLE_PASSIVE:
        return None
    subject, thing, rest = clause
    if len(thing) > _MAX_CLEFT_TOKENS or not (
        thing[0].lower_ in ("the", "my", "our") or thing[0].pos_ == "PROPN"
    ):
        return None
    core = _mid_sentence(root.doc[subject.start : thing.start])
    return _sentence(
        "it", "was" if root.tag_ == "VBD" else "is", thing.text, "that", core, rest.text
    )


def _is_setting(token: Token) -> bool:
    """Say whether a token heads an adjunct of time or circumstance, which can move freely."""
    if token.dep_ == "advcl":
        return token.left_edge.tag_ in ("IN", "WRB") and token.left_edge.lower_ not in ("so", "as")
    timed = any(t.ent_type_ in ("DATE", "TIME") for t in _phrase(token)[:3])
    if token.dep_ == "prep":
        return token.lower_ in _SETTING or (timed and token.lower_ in ("in", "on", "at"))
    return token.dep_ == "npadvmod" and timed


def moved_adjunct(root: Token) -> Iterator[tuple[str, str]]:
    """Yield the kind and the text of each rewrite that brings a final adjunct to the front."""
    doc = root.doc
    last = next((child for child in root.rights if child.right_edge.i == len(doc) - 2), None)
    roles = {child.dep_ for child in root.children}
    if last is None or not _is_setting(last) or roles & {"neg", "ccomp", "conj", "cc", "advmod"}:
        return
    adjunct = _phrase(last)
    core = _mid_sentence(doc[: adjunct.start])
    if "," in core:
        return
    if last.dep_ == "advcl" and adjunct[0].lower_ in _CAUSAL:
        yield "causal", _sentence(adjunct.text, ",", core)
        if adjunct[0].lower_ == "because" and adjunct[1].lower_ != "of":
            yield "causal", _sentence(adjunct[1:].text, ", so", core)
    else:
        yield "adjunct", _sentence(adjunct.text, ",", core)


def synthesise(docs: Sequence[Doc], rng: random.Random) -> list[Pair]:
    """Return pairs of a sentence and its rewrite, taking the kinds of rewrite in turn."""
    participles = learn_participles(docs)
    kinds: dict[str, list[Pair]] = defaultdict(list)
    for doc in docs:
        if (root := statement_root(doc)) is None:
            continue
        made = [("passive", passive(root, participles)), ("cleft", cleft(root))]
        for kind, text in [*made, *moved_adjunct(root)]:
            if text:
                is_backward = rng.random() < _BACKWARD_SHARE
                kinds[kind].append((text, doc.text) if is_backward else (doc.text, text))
    for pairs in kinds.values():
        rng.shuffle(pairs)
    passives = kinds.pop("passive", [])
    clefts = kinds.pop("cleft", [])[: len(passives) // _PASSIVES_PER_CLEFT]
    turns = zip_longest(passives[::2], passives[1::2], clefts, *kinds.values())
    return [pair for turn in turns for pair in turn if pair]


def _nonce_word(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4)))


def _random_code(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase + string.digits, k=rng.randint(3, 7)))


def _invent_name(rng: random.Random) -> str:
    slot = rng.choice(_SLOTS)
    return rng.choice(
        [
            f"{{{slot}}}",
            f"{{{slot}}}",
            f"{{{{{slot}}}}}",
            f"[{slot.upper()}]",
            f"<{slot}>",
            rng.choice(["%s", f"%({slot})s", f"${{{slot.upper()}}}"]),
            f"https://{_random_code(rng)}.example.com/{_random_code(rng)}?id={rng.randint(1, 999)}",
            f"{_random_code(rng)}.{_random_code(rng)}@example.org",
            f"@{slot}_{_random_code(rng)}",
            _nonce_word(rng).title(),
            f"{_nonce_word(rng).title()} {_nonce_word(rng).title()}",
            f"{_random_code(rng).title()}{_random_code(rng).upper()}",
        ]
    )


def _invent_number(rng: random.Random) -> str:
    a, b, c = (rng.randint(0, 40) for _ in range(3))
    return rng.choice(
        [f"{a}.{b}", f"v{a}.{b}.{c}", "{count}", "%d", f"{a}{_random_code(rng).upper()}"]
    )


def _invent_noun(rng: random.Random) -> str:
    slot = rng.choice(_SLOTS[:-1])
    return rng.choice(
        [
            f"{{{slot}}}",
            f"[{slot.upper()}]",
            f"`{slot}_{_random_code(rng)}`",
            f"**{slot}**",
            _nonce_word(rng),
        ]
    )


def _substitute(pair: Pair, rng: random.Random) -> Pair:
    """Replace a name, number or noun that both texts have once with an invented string."""
    for pattern, invent in (
        (_NAME, _invent_name),
        (_NUMBER, _invent_number),
        (_NOUN, _invent_noun),
    ):
        shared = [w for w in pattern.findall(pair[0]) if all(t.count(w) == 1 for t in pair)]
        if shared:
            old, new = rng.choice(shared), invent(rng)
            pair = pair[0].replace(old, new), pair[1].replace(old, new)
            if rng.random() < _STOP_CHANCE:
                break
    return pair


def _tokenised(text: str) -> str:
    return re.sub(r"(?<=[a-z])(n't|'s|'re|'ll|'ve|'m|'d|[,.?!;:])(?= |$)", r" \1", text.lower())


def add_noise(pair: Pair, rng: random.Random) -> Pair:
    """Now and then, put in a placeholder or a rare string, or write both sides more casually."""
    if rng.random() < _SUBSTITUTED_SHARE:
        pair = _substitute(pair, rng)
    first, second = pair
    style = rng.random()
    if style < _TOKENISED:
        return _tokenised(first), _tokenised(second)
    if style < _LOWER_CASE:
        return first.lower(), second.lower()
    if style < _LOWER_UNSTOPPED:
        return first.lower().rstrip(".?!"), second.lower().rstrip(".?!")
    if style < _UNSTOPPED:
        return first.rstrip(".?!"), second.rstrip(".?!")
    if style < _WITH_EMOJI:
        emoji = rng.choice(_EMOJI)
        return f"{first} {emoji}", f"{second} {emoji}"
    return pair
