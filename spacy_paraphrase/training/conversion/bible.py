"""The converter for three Bible translations, which are aligned by verse and then by sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...text.typography import plain
from .reader import Reader
from .rows import Row, dropped, group

_FILE = "pairs/bible-pd.train.groups.jsonl.gz"
_MIN_WORDS, _MAX_WORDS, _MAX_RATIO, _MIN_OVERLAP = 4, 45, 1.6, 0.3

_NOT_VERSE = re.compile(r"\\f .*?\\f\*|^\\(?:id|h|toc|mt|ms|mr|s|r|d|qa)\d?\b.*", re.MULTILINE)
_MARKER = re.compile(r"\\\+?[a-z]+\d?\*?")
_QUOTE = re.compile(r"[“”‘\"]|(?<![A-Za-z])’|(?<!s)’(?![A-Za-z])")
_DIVINE_NAME = re.compile(r"(?:(\b[Tt]he|\bO) )?\b(?:LORD|Yahweh)\b")
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")
# The Open English Bible's abbreviations that are not the start of a book's name.
_BOOKS = {"phil": "philippians"}

_Verses = dict[tuple[str, int, int], str]  # by book, chapter and verse


def _berean(reader: Reader) -> _Verses:
    """Return the verses of the Berean Standard Bible, from USFM files."""
    verses = {}
    for name in reader.names("*.usfm"):
        text = reader.text(name)
        title = re.findall(r"^\\h (.*)", text, re.MULTILINE)[0].lower().replace(" ", "")
        book = {"psalm": "psalms", "song": "songofsolomon"}.get(title, title)
        chapter = 0
        parts = re.split(r"\\([cv]) (\d+)", _NOT_VERSE.sub("", text))
        for kind, number, words in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if kind == "c":
                chapter = int(number)
            else:
                verses[book, chapter, int(number)] = _MARKER.sub("", words)
    return verses


def _world(reader: Reader) -> _Verses:
    """Return the verses of the World English Bible, from JSON files."""
    verses: _Verses = defaultdict(str)
    for name in reader.names("json/*.json"):
        book = name.removeprefix("json/").removesuffix(".json")
        for item in reader.items(name):
            if item["type"] in ("paragraph text", "line text"):
                verses[book, item["chapterNumber"], item["verseNumber"]] += f" {item['value']}"
    return verses


def _open_english(reader: Reader, books: set[str]) -> _Verses:
    """Return the verses of the Open English Bible, under the names of `books`."""
    verses = {}
    for line in reader.lines("oeb.txt", "mac-roman"):
        short, chapter, verse, text = re.split("[ :]", line, maxsplit=3)
        short = _BOOKS.get(short.lower(), short.lower())
        book = min((book for book in books if book.startswith(short)), default=short)
        text = re.sub(r"<(sup|i)>.*?</\1>|<br>|¶", " ", text.replace("<c>Lord</c>", "LORD"))
        verses[book, int(chapter), int(verse)] = re.sub(r"</?c>|\*", "", text)
    return verses


def _clean(verse: str) -> str:
    """Remove quotation marks, since quotations run across verses, and spell God's name one way."""
    text = plain(_QUOTE.sub("", verse))
    text = _DIVINE_NAME.sub(lambda match: f"{match[1] or 'the'} Lord", text)
    text = re.sub(r" (?=[,.;:?!])", "", text)
    return re.sub(r"(?:^|(?<=[.?!] ))the Lord", "The Lord", text)


def _is_whole(text: str) -> bool:
    """Say whether a text is a whole sentence of a usable length."""
    return (
        text[:1].isupper() and text[-1] in ".?!" and _MIN_WORDS <= len(text.split()) <= _MAX_WORDS
    )


def _is_close(first: str, second: str) -> bool:
    """Say whether two translations are alike enough in length and words."""
    short, long = sorted((re.findall(r"\w+", text.lower()) for text in (first, second)), key=len)
    overlap = len(set(short) & set(long)) / len(set(long))
    return len(long) <= _MAX_RATIO * len(short) and overlap >= _MIN_OVERLAP


def _group(name: str, texts: list[str]) -> Row:
    whole = list(filter(_is_whole, texts))
    if len(whole) < 2:
        return dropped(_FILE, "fragment_or_length")
    close = [text for text in whole if _is_close(whole[0], text)]
    return group(_FILE, name, close) if len(close) > 1 else dropped(_FILE, "too_different")


def bible(reader: Reader) -> Iterator[Row]:
    """Yield groups of translations of a verse, or of its sentences where their numbers agree."""
    berean = _berean(reader)
    others = [_world(reader), _open_english(reader, {book for book, _, _ in berean})]
    for key, verse in berean.items():
        name, first = "bible-{}.{}.{}".format(*key), _clean(verse)
        sentences = _SENTENCE_END.split(first)
        by_sentence, by_verse = [sentences], [first]
        for text in (_clean(other[key]) for other in others if key in other):
            parts = _SENTENCE_END.split(text)
            if len(parts) == len(sentences) > 1:
                by_sentence.append(parts)
            else:
                by_verse.append(text)
        if len(by_sentence) > 1:
            for i, texts in enumerate(zip(*by_sentence, strict=True)):
                yield _group(f"{name}-{i}", list(texts))
        if len(by_verse) > 1 or len(by_sentence) == 1:
            yield _group(name, by_verse)
