"""Typography: quotes, spacing, letter case, accents and a sentence's ending.

The models read text in a standard form, which `plain`, `tidy` and `conventional` give. A rewrite
then gets its source's manner back, from `follow_words`, `follow_punctuation` and
`restore_typography`.

>>> source = "i don’t go today!!"
>>> rewrite = follow_words(plain(source), "Today I don't go.")
>>> restore_typography(source, follow_punctuation(plain(source), rewrite))
'today i don’t go!!'
"""

import re
import unicodedata
from collections import defaultdict

from .literals import EMOJI, EMOTICON, without_literals
from .words import STOP_WORDS

_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})
_ODD_GAP = re.compile(r"(?<!\S)(\S+)(\s{2,}|[^\S ])(?=(\S+))")
_EDGE_PUNCTUATION = ".,;:!?"
_LOOSE = re.compile(
    r"""
      (?P<open>``\s*) | (?P<close>(?<!\s)\s++''|'')
    | ^\s++ | (?<=[(\[])\s++ | (?<=[$£€])\s++(?=\d)
    | \s++(?= $ | [)\]] | (?:[.,;:!?%]|'(?:s|re|ve|ll|d|m)|n't)(?!\w) )
    | (?P<gap>\s++)
    """,
    re.VERBOSE,
)


def plain(text: str) -> str:
    """Return the text with straight quotes and single spaces."""
    return " ".join(text.translate(_PLAIN).split())


def loose_pattern(text: str) -> str:
    """Return a regular expression for these whole words, with any kind of quotes and spacing."""
    parts = re.findall(r"\w+|\S", plain(text))
    pattern = r"(?<!\w)" if parts[0][0].isalnum() else ""
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        pattern += {"'": "['’‘]", '"': '["“”]'}.get(part, re.escape(part))
        if following:
            pattern += r"\s+" if part[-1].isalnum() and following[0].isalnum() else r"\s*"
    return pattern + (r"(?!\w)" if parts[-1][-1].isalnum() else "")


def restore_typography(source: str, text: str) -> str:
    """Give `text` the source's curly quotes, and its spacing between words that stayed adjacent."""
    for straight, opening, closing in ("'‘’", '"“”'):
        if straight not in source and (opening in source or closing in source):
            text = re.sub(rf"(?<![^\s(\[]){straight}", opening, text).replace(straight, closing)
    if "'" in source:
        for word in re.findall(r"\w+’\w+", source):
            text = text.replace(plain(word), word)
    for left, gap, right in _ODD_GAP.findall(source):
        after = re.escape(right.rstrip(_EDGE_PUNCTUATION) or right)
        match = re.search(rf"(?<!\w){re.escape(left)}( ){after}(?!\w)", text, re.IGNORECASE)
        if match:
            text = text[: match.start(1)] + gap + text[match.end(1) :]
    return text


def tidy(text: str) -> tuple[str, list[int]]:
    """Return the text as it is compared, and where each of its characters is in the original.

    Beyond `plain`, this closes the gaps that tokenised text has around punctuation and clitics.

    >>> tidy("It is n't ( yet ) .")[0]
    "It isn't (yet)."
    """
    characters = list(text.translate(_PLAIN))
    for match in _LOOSE.finditer("".join(characters)):
        kept = '"' if match["open"] or match["close"] else " " if match["gap"] else ""
        characters[match.start() : match.end()] = [kept] + [""] * (len(match[0]) - 1)
    return "".join(characters), [i for i, character in enumerate(characters) if character]


_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_TITLE = re.compile(r"(?:Mrs?|Ms|Mx|Dr|Prof|Rev|Sen|Gov|Gen|St)\b\.? [A-Z]")
_FIRST_LETTER = re.compile(r"^([\"'(\[]*)([^\W\d_])")
_BEFORE_A_CAPITAL = re.compile(r"""(?:^|[.?!:] |(?<!\w)")["'(\[]*$""")
_MARKS = re.compile(rf"(?<!\s)(?:\s*(?:{EMOJI}|{EMOTICON}|[.?!…:;,]))++")
_PUNCTUATION = " .?!…:;,"
_CLOSED = re.compile(r"[.?!…][\"')]+$")
_AFTER_A_QUOTE = r"[\s.?!…,;:)\]]*"
_LONE_QUOTE = re.compile(
    rf'(?="|.*\D"{_AFTER_A_QUOTE}$)("? ?)(.*?)( ?"{_AFTER_A_QUOTE}| ?)', re.DOTALL
)
_MARK = re.compile(r"(?<=\S)( ?)([,;:?!]|\.(?= [A-Z]))(?= |$)")
_CLITIC = re.compile(r"(?<=\w)( ?)(n't|'(?:s|re|ve|ll|d|m))\b", re.IGNORECASE)
_MINOR_WORDS = frozenset("a an the and or but of to in on at for by with from as".split())


def bare(word: str) -> str:
    """Return the word in lower case and without accents."""
    letters = unicodedata.normalize("NFD", word.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _prose_words(text: str) -> list[str]:
    return _WORD.findall(_CLITIC.sub("", without_literals(text)))


def is_shouted(text: str) -> bool:
    """Say whether the text has several words, all in capitals."""
    words = _prose_words(text)
    return len(words) > 1 and all(word.isupper() for word in words)


def is_titled(text: str) -> bool:
    """Say whether every word has a capital, perhaps apart from minor ones such as "of"."""
    words = [word for word in _prose_words(text) if word not in _MINOR_WORDS]
    common = [word for word in words[1:] if word.lower() in STOP_WORDS and word != "I"]
    enough = len(words) > 2 if common else len(words) > 4 and not text.endswith(".")
    return enough and all(word[0].isupper() for word in words)


def _starts_sentence(text: str, word: re.Match) -> bool:
    return bool(_BEFORE_A_CAPITAL.search(text, max(0, word.start() - 4), word.start()))


def follow_words(source: str, text: str) -> str:
    """Spell each word as the source does, and keep to its lower case, title case or capitals."""
    words, forms = _WORD.findall(source), defaultdict(set)
    opening = _FIRST_LETTER.match(source)
    for match in _WORD.finditer(source):
        by_place = match[0].istitle() and _starts_sentence(source, match) and match[0] != "I"
        by_place &= not _TITLE.match(source, match.start())
        forms[bare(match[0])].add(match[0].lower() if by_place else match[0])
    lower = not any(letter.isupper() for word in _prose_words(source) for letter in word)
    shouted, titled = is_shouted(source), is_titled(source)

    def spell(match: re.Match) -> str:
        word, known = match[0], forms.get(bare(match[0]), ())
        if word not in known and len(known) == 1:
            (spelling,) = known
            word = (
                spelling.title()
                if spelling.islower() and word.istitle() and _starts_sentence(text, match)
                else spelling
            )
        if shouted or lower:
            return word.upper() if shouted else word.lower()
        if (
            titled
            and word.islower()
            and word not in _MINOR_WORDS
            and text[match.start() - 1] != "'"
        ):
            return word.title()
        return "I" if word == "i" and "i" not in words else word

    def start(match: re.Match) -> str:
        first = _WORD.match(match.string, match.end(1))
        if first and first[0] in words[1:] and not first[0].islower():
            return match[0]
        small = lower or (opening and opening[2].islower() and words[0].islower())
        return match[1] + (match[2].lower() if small else match[2].upper())

    return _FIRST_LETTER.sub(start, _WORD.sub(spell, text))


def conventional(text: str, mark: str) -> str:
    """Return the text as it would be printed, ending with `mark` if it had no ending."""
    text = tidy(text.lower() if is_shouted(text) else text)[0]
    text = re.sub(r"(?<![\w.-])i(?![\w.-])", "I", text[:1].upper() + text[1:])
    return text + mark if text[-1:].isalnum() else text


def ending_of(text: str) -> str:
    """Return the punctuation and emoji at the text's end."""
    return next((match[0] for match in _MARKS.finditer(text) if match.end() == len(text)), "")


def follow_punctuation(source: str, text: str) -> str:
    """End as the source does, and set punctuation off by spaces if the source does.

    A lone quotation mark at either edge belongs to a longer quotation, and stays at its edge.
    After a digit it may mean inches, and moves with its number.
    """
    if source.count('"') == 1 and (edges := _LONE_QUOTE.fullmatch(source)):
        text = re.sub(rf'"{_AFTER_A_QUOTE}$', "", text) if '"' in edges[3] else text
        inner = follow_punctuation(edges[2], " ".join(text.replace('"', "").split()))
        return edges[1] + inner + edges[3]
    ending, new_ending = ending_of(source), ending_of(text)
    if (
        "?" in new_ending and "?" not in source
    ):  # A request may turn into a question, or the reverse.
        ending = re.sub(r"[.!]+", "?", ending, count=1)
    elif "." in new_ending and "?" not in text:
        ending = re.sub(r"\?[?!]*", ".", ending, count=1)
    if not _CLOSED.search(source) and not _CLOSED.search(text):
        has_pictures = ending.strip(_PUNCTUATION)  # If not, those that moved to the end stay there.
        text = (
            text.removesuffix(new_ending) if has_pictures else text.rstrip(_PUNCTUATION)
        ) + ending
    for pattern in (_MARK, _CLITIC):
        gaps = [gap for gap, _ in pattern.findall(without_literals(source))]
        if pattern is _MARK and ending:
            gaps.append(ending[0].strip(".?!…:;,")[:1] if ending.strip()[0] in ".?!" else "")
        if gaps and all(gap == " " for gap in gaps):
            text = pattern.sub(r" \2", text)
    return text
