"""Which stretches of a text must come through a rewrite exactly.

Finding a sentence's anchors in a rewrite, and putting their exact text there.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.matcher import Matcher
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..english.grammar.realisation import keeps_capital
from ..errors import SettingError
from ..text.literals import EMOJI_RUN, literal_places
from ..text.typography import is_shouted, is_titled, loose_pattern, plain
from ..text.words import is_stop, pieces, stem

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
    reason: str = "protected_changed"
    exact: bool = True


def _rule(item: Any) -> Any:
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
    """A name without its article, or a date or amount from its first to its last figure."""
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
    text, offset = sentence.text, sentence.start_char
    for match in _FIGURE.finditer(text):
        yield Anchor(offset + match.start(), offset + match.end(), "number_changed")
    for match in _QUOTED.finditer(text):
        yield Anchor(offset + match.start(), offset + match.end(), "quotes_changed")
    telling = not (is_shouted(text) or is_titled(text))  # whether a capital marks a name
    for entity in sentence.ents:
        if telling or entity.label_ in _AMOUNTS | _TIMES or len(entity) < 3:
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
        elif telling:
            is_name = token.text[0].isupper() and (inner or keeps_capital(token))
            if is_name or (not inner and token.pos_ == "PROPN"):
                name_start = place[0] if run is None else run
                exact = is_name or bool(token.ent_type)
                yield Anchor(name_start, place[1], "name_lost", exact)


def merged(anchors: Iterable[Anchor]) -> list[Anchor]:
    """In order, with those that overlap made one."""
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
    """What the user's `rules` match, and the literals, numbers, dates and names."""
    text, anchors = doc.text, []
    for start, end in (place for rule in rules for place in _matches(rule, doc, text)):
        found = text[start:end]
        start += len(found) - len(found.lstrip())
        anchors.append(Anchor(start, start + len(found.strip())))
    literals = [*literal_places(text), *(run.span() for run in EMOJI_RUN.finditer(text))]
    anchors += [Anchor(*place, "literal_changed") for place in literals]
    return merged([*anchors, *(anchor for s in sentences for anchor in _automatic(s))])


_TAKEN = "\0"
_CONTEXT = 3
_OPENING = re.compile(r"[\"'“‘(\[]*")

Range = tuple[int, int]


class Placed(NamedTuple):
    """`starts` has each anchor's first character in `text`."""

    text: str
    starts: list[int]


def _occurrences(wording: str, text: str, flags: int) -> list[Range]:
    return [match.span() for match in re.finditer(loose_pattern(wording), text, flags)]


def _context(text: str, place: Range) -> tuple[list[str], list[str]]:
    before, after = pieces(text[: place[0]])[::-1], pieces(text[place[1] :])
    return [stem(w) for w in before[:_CONTEXT]], [stem(w) for w in after[:_CONTEXT]]


def _pair_up(
    source: str, old: list[Range], text: str, new: list[Range]
) -> dict[Range, Range] | None:
    """Match up the repeats of one wording by their neighbours. None if those do not decide."""
    if len(old) == 1:
        return {old[0]: new[0]}

    from scipy.optimize import linear_sum_assignment

    gain = np.zeros((len(old), len(new)))
    for i, j in np.ndindex(gain.shape):
        sides = zip(_context(source, old[i]), _context(text, new[j]), (1.0, 0.7), strict=True)
        for was, now, weight in sides:
            same = [a == b for a, b in zip(was, now, strict=False)]
            gain[i, j] += weight * sum(0.5**k for k, equal in enumerate(same) if equal)
    rows, columns = linear_sum_assignment(gain, maximize=True)
    kept = gain[rows, columns]
    swapped = gain[np.ix_(rows, columns)]
    margins = kept[:, None] + kept - swapped - swapped.T + np.eye(len(old))
    if margins.min() < 0.2:
        return None
    return {old[i]: new[j] for i, j in zip(rows, columns, strict=True)}


def _blank(text: str, places: Sequence[Range]) -> str:
    for start, end in places:
        text = text[:start] + _TAKEN * (end - start) + text[end:]
    return text


def _locate(source: str, anchors: Sequence[Anchor], text: str) -> dict[Anchor, Range] | Anchor:
    """A wording must occur as often as in the source, or a copy of it would go unlabelled."""
    alike = defaultdict(list)
    for anchor in anchors:
        alike[plain(source[anchor.start : anchor.end]).lower()].append(anchor)
    found: dict[Anchor, Range] = {}
    free_source, free_text = source, text
    for _, group in sorted(alike.items(), key=lambda entry: -len(entry[0])):
        wording, own = source[group[0].start : group[0].end], [anchor[:2] for anchor in group]
        for flags in (0, re.IGNORECASE):
            others = _occurrences(wording, _blank(free_source, own), flags)
            old, new = sorted(own + others), _occurrences(wording, free_text, flags)
            if len(old) == len(new) and (moved := _pair_up(source, old, text, new)):
                break
        else:
            return group[0]
        found |= {anchor: moved[anchor[:2]] for anchor in group}
        free_source = _blank(free_source, own)
        free_text = _blank(free_text, [found[anchor] for anchor in group])
    return found


def place(source: str, anchors: Sequence[Anchor], text: str) -> Placed | Anchor:
    """The text with every anchor written as in the source, or else an anchor that it lacks."""
    found = _locate(source, anchors, text)
    if isinstance(found, Anchor):
        return found
    result, done, starts = "", 0, {}
    for anchor, (start, end) in sorted(found.items(), key=lambda entry: entry[1]):
        wording = source[anchor.start : anchor.end]
        opens = _OPENING.fullmatch(text[:start]) or _OPENING.fullmatch(source[: anchor.start])
        if opens and not anchor.exact:
            wording = text[start] + wording[1:]
        result += text[done:start]
        starts[anchor], done = len(result), end
        result += wording
    return Placed(result + text[done:], [starts[anchor] for anchor in anchors])


def place_spans(source: str, spans: Sequence[Range], text: str) -> list[Range] | None:
    """Return where a rewrite has each of the source's spans, which may overlap, or else None."""
    anchors = merged(Anchor(*span) for span in spans)
    placed = place(source, anchors, text)
    if isinstance(placed, Anchor) or placed.text != text:
        return None
    starts = [anchor.start for anchor in anchors]
    steps = [new - old for new, old in zip(placed.starts, starts, strict=True)]
    own = (steps[bisect_right(starts, start) - 1] for start, _ in spans)
    return [(start + step, end + step) for (start, end), step in zip(spans, own, strict=True)]
