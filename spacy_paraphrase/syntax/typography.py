"""The models read plain quotes and single spaces. A rewrite gets the source's own back."""

import re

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
    """The text with straight quotes and single spaces."""
    return " ".join(text.translate(_PLAIN).split())


def loose_pattern(text: str) -> str:
    """A regular expression for these whole words, with any kind of quotes and spacing."""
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
        found = re.search(rf"(?<!\w){re.escape(left)}( ){after}(?!\w)", text, re.IGNORECASE)
        if found:
            text = text[: found.start(1)] + gap + text[found.end(1) :]
    return text


def tidy(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and where each of its characters stands in the original.

    Beyond `plain`, it closes the gaps that tokenised text has around punctuation and clitics.
    """
    characters = list(text.translate(_PLAIN))
    for match in _LOOSE.finditer("".join(characters)):
        kept = '"' if match["open"] or match["close"] else " " if match["gap"] else ""
        characters[match.start() : match.end()] = [kept] + [""] * (len(match[0]) - 1)
    return "".join(characters), [i for i, character in enumerate(characters) if character]
