"""Anchors: the stretches of a text that must come through a rewrite exactly.

They are what the user protects, and the literals, numbers, dates, names and short quotations.
`placing` finds them again in a rewrite.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from spacy.matcher import Matcher
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..english.grammar.realisation import keeps_capital
from ..errors import SettingError
from ..text.literals import EMOJI_RUN, literal_places
from ..text.typography import is_shouted, is_titled, loose_pattern
from ..text.words import is_stop
from .reasons import Reason

_FIGURE = re.compile(r"(?<![\w.,])(?:(?<!\S)[-+−~#])?\w*\d(?:\w|[.,:/](?=\d))*+(?:%|°[CF]?)?")
_QUOTED = re.compile(r"""(?<!\w)["“]\w[^\s"“”]*(?: [^\s"“”]+){0,3}(?<![,.?!])["”](?!\w)""")
_AMOUNTS = {"CARDINAL", "ORDINAL", "QUANTITY", "PERCENT", "MONEY"}
_TIMES = {"DATE", "TIME"}
_DAYS = {"today", "tomorrow", "yesterday", "tonight"}
_VAGUE_NUMBERS = {"one", "first", "second"}
_KINDS = 'a string, a compiled pattern, a Span, {"regex": ...}, {"tokens": [...]} or {"spans": key}'


class Anchor(NamedTuple):
    """A range of characters. A candidate that lacks them is dropped for `reason`.

    One that is not `exact` is ordinary words, whose first letter follows their place.
    """

    start: int
    end: int
    reason: Reason = "protected_changed"
    exact: bool = True


def _rule(item: Any) -> Any:
    """Return one entry of `protect` in the form that `_matches` takes, or refuse it."""
    if isinstance(item, Span | re.Pattern):
        return item
    if isinstance(item, str) and item.strip():
        return re.compile(loose_pattern(item.strip()), re.IGNORECASE)
    if isinstance(item, Mapping) and len(item) == 1:
        ((key, value),) = item.items()
        try:
            if key == "regex" and isinstance(value, str):
                return re.compile(value)
            if key == "tokens" and isinstance(value, list):
                Matcher(Vocab(), validate=True).add("p", [value])
                return item
        except (re.error, ValueError) as error:
            raise SettingError(
                f"`protect` has a bad pattern, {value!r}: {error}. Fix it."
            ) from None
        if key == "spans" and isinstance(value, str):
            return item
    raise SettingError(f"`protect` has the entry {item!r:.60}. Give {_KINDS}.")


def protection_rules(protect: Any) -> tuple[Any, ...]:
    """Check what a user passed as `protect`: one entry, or a list of entries and span groups."""
    if isinstance(protect, str | Span | Mapping) or not hasattr(protect, "__len__"):
        if isinstance(protect, Iterator):
            return protection_rules(list(protect))
        return () if protect is None else (_rule(protect),)
    if isinstance(protect, Doc | Token | bytes):
        raise SettingError(f"`protect` has a {type(protect).__name__}. Give {_KINDS}.")
    return tuple(rule for item in protect for rule in protection_rules(item))


def _matches(rule: Any, doc: Doc, text: str) -> Iterable[tuple[int, int]]:
    if isinstance(rule, re.Pattern):
        return (match.span() for match in rule.finditer(text))
    if isinstance(rule, Span):
        if rule.doc is not doc and rule.doc.text != text:
            raise SettingError(
                f"`protect` has the Span '{rule}' of another text. Give a slice of the same Doc."
            )
        spans: Any = [rule]
    elif "spans" in rule:
        spans = doc.spans.get(rule["spans"], ())
    else:
        matcher = Matcher(doc.vocab)
        matcher.add("protect", [rule["tokens"]])
        spans = matcher(doc, as_spans=True)
    return ((span.start_char, span.end_char) for span in spans)


def _is_number(token: Token) -> bool:
    return token.like_num and token.lower_ not in _VAGUE_NUMBERS


def _entity(entity: Span) -> Iterator[Anchor]:
    """Yield a name without its article, or a date or amount from its first to last figure."""
    reason: Reason
    if entity.label_ in _AMOUNTS | _TIMES:
        fixed = [
            token
            for token in entity
            if _is_number(token)
            or token.is_currency
            or token.lower_ in _DAYS
            or token.pos_ == "PROPN"
            or token.norm_ in ("a.m.", "p.m.", "am", "pm")
        ]
        reason, exact = "number_changed", bool(fixed) and fixed[0].pos_ == "PROPN"
    else:
        edge = ("the", "a", "an", "'s", "’s", "'", '"')
        fixed = [token for token in entity if token.lower_ not in edge and not token.is_space]
        reason, exact = "name_lost", True
    if fixed:
        yield Anchor(fixed[0].idx, fixed[-1].idx + len(fixed[-1]), reason, exact)


def _automatic(sentence: Span) -> Iterator[Anchor]:
    """Yield the anchors for a sentence's numbers, quotations and names."""
    text, offset = sentence.text, sentence.start_char
    for match in _FIGURE.finditer(text):
        yield Anchor(offset + match.start(), offset + match.end(), "number_changed")
    for match in _QUOTED.finditer(text):
        yield Anchor(offset + match.start(), offset + match.end(), "quotes_changed")
    capitals_mark_names = not (is_shouted(text) or is_titled(text))
    for entity in sentence.ents:
        if capitals_mark_names or entity.label_ in _AMOUNTS | _TIMES or len(entity) < 3:
            yield from _entity(entity)
    name_start = None  # of the run of capitalised words that the last token was in
    for token in sentence:
        place = token.idx, token.idx + len(token)
        run, name_start = name_start, None
        inner = token.i > sentence.start and token.nbor(-1).text not in '"“:(.?!'
        if _is_number(token):
            yield Anchor(*place, "number_changed", exact=False)
        elif is_stop(token) or not token.is_alpha:
            continue
        elif capitals_mark_names:
            is_name = token.text[0].isupper() and (inner or keeps_capital(token))
            if is_name or (not inner and token.pos_ == "PROPN"):
                name_start = place[0] if run is None else run
                exact = is_name or bool(token.ent_type)
                yield Anchor(name_start, place[1], "name_lost", exact)


def merged(anchors: Iterable[Anchor]) -> list[Anchor]:
    """Return the anchors in order, with those that overlap made one."""
    result: list[Anchor] = []
    for anchor in sorted(anchors, key=lambda anchor: (anchor.start, -anchor.end)):
        if result and anchor.start < result[-1].end:
            last = result[-1]
            exact = last.exact or (anchor.exact and anchor.start == last.start)
            result[-1] = last._replace(end=max(last.end, anchor.end), exact=exact)
        elif anchor.start < anchor.end:
            result.append(anchor)
    return result


def find_anchors(doc: Doc, sentences: Iterable[Span], rules: Iterable[Any]) -> list[Anchor]:
    """Return what the user's `rules` match, and the literals, numbers, dates and names."""
    text, anchors = doc.text, []
    for start, end in (place for rule in rules for place in _matches(rule, doc, text)):
        matched = text[start:end]
        start += len(matched) - len(matched.lstrip())
        anchors.append(Anchor(start, start + len(matched.strip())))
    literals = [*literal_places(text), *(run.span() for run in EMOJI_RUN.finditer(text))]
    anchors += [Anchor(*place, "literal_changed") for place in literals]
    return merged([*anchors, *(anchor for s in sentences for anchor in _automatic(s))])
