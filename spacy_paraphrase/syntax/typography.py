"""The models read plain quotes and single spaces. A rewrite gets the source's own back."""

import re

_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})
_ODD_GAP = re.compile(r"(?<!\S)(\S+)(\s{2,}|[^\S ])(?=(\S+))")
_EDGE_PUNCTUATION = ".,;:!?"


def plain(text: str) -> str:
    """The text with straight quotes and single spaces."""
    return " ".join(text.translate(_PLAIN).split())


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
