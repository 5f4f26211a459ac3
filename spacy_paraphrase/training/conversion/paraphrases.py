"""Converters for corpora that give groups of texts with the same meaning.

The texts of a group translate one sentence, ask for one SQL query, or have the same dialogue acts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...text.typography import tidy
from ...text.words import fingerprint
from .reader import Reader
from .rows import Row, dropped, group, record, required
from .sentences import distinct_sentences

WMT_SETS = ["wmt21-de-en", "wmt22-de-en", "wmt22-cs-en", "wmt23-he-en"]
_PRONOUNS = {
    word: forms.split()[0]
    for forms in (
        "i me my mine myself",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
        "we us our ours ourselves",
        "they them their theirs themselves",
    )
    for word in forms.split()
}
_GROUP_SIZE = 8
_MIN_TRANSLATION_SCORE = 0.5  # This is in standard deviations above the raters' mean.


def tatoeba(reader: Reader) -> Iterator[Row]:
    """Yield groups of English sentences that translate the same sentence.

    Other languages leave out or merge persons, so the sentences must agree in their pronouns.
    """
    file, seen = "pairs/tatoeba.train.groups.jsonl.gz", set[frozenset[str]]()
    for archive in reader.names("*-eng.zip"):
        language = archive.partition("-")[0]
        reader.unpack(archive)
        translations = defaultdict(list)
        for line in reader.lines(f"{language}.txt"):
            english, _, rest = line.partition("\t")
            foreign = required(rest.partition("\t")[0])  # A third column gives the credit.
            words = re.findall(r"[a-z]+", english.lower())
            persons = frozenset(_PRONOUNS[word] for word in words if word in _PRONOUNS)
            translations[foreign, persons].append(required(english))
        for texts in translations.values():
            row = group(file, f"tatoeba-{language}-{len(seen)}", texts)
            key = frozenset(map(fingerprint, row.texts))
            yield dropped(file, "duplicate") if key in seen else row
            if key:
                seen.add(key)


def spider(reader: Reader) -> Iterator[Row]:
    """Yield groups of Spider's questions that have the same SQL query."""
    for split, name in (("train", "train_spider.json"), ("dev", "dev.json")):
        questions = defaultdict(list)
        for item in reader.items(name):
            query = " ".join(item["query"].lower().split())
            questions[item["db_id"], query].append(tidy(required(item["SpiderQuestion"]))[0])
        for i, ((database, _), texts) in enumerate(questions.items()):
            yield group(
                f"pairs/spider.{split}.groups.jsonl.gz", f"spider-{split}-{database}-{i}", texts
            )


def advising(reader: Reader) -> Iterator[Row]:
    """Yield groups of questions with the same SQL query and variables, filled with equal values."""
    for i, item in enumerate(reader.items("advising.json")):
        split = item["query-split"]
        if split not in ("train", "dev"):
            continue
        alike = defaultdict(list)
        for sentence in item["sentences"]:
            used = frozenset(re.findall(r"\w+", sentence["text"])) & set(sentence["variables"])
            alike[used].append(sentence)
        for j, sentences in enumerate(alike.values()):
            for start in range(0, len(sentences), _GROUP_SIZE):
                chosen = sentences[start : start + _GROUP_SIZE]
                texts = [_filled(sentence["text"], chosen[0]["variables"]) for sentence in chosen]
                name = f"advising-{i}-{j}-{start}"
                yield group(f"pairs/advising.{split}.groups.jsonl.gz", name, texts)


def _filled(text: str, values: dict[str, str]) -> str:
    """Return a question with values in place of its variables."""
    text = re.sub(r"\w+", lambda word: values.get(word[0], word[0]), text)
    return tidy(re.sub(r"(?<=\d) -(?=[A-Za-z])", "-", text))[0]


def mlqe(reader: Reader) -> Iterator[Row]:
    """Yield groups of two human translations, and the machine's where its raters found it good."""
    reader.unpack("data.tar.gz")
    lines = reader.parallel("ref-1.en", "ref-2.en", "mt.en", "DA-z.scores")
    for i, (first, second, machine, score) in enumerate(lines):
        good = [machine] if float(score) > _MIN_TRANSLATION_SCORE else []
        yield group("pairs/mlqe-et-en.test.groups.jsonl.gz", f"mlqe-{i}", (first, second), good)


def wmt(reader: Reader) -> Iterator[Row]:
    """Yield the two human translations of each sentence in WMT's test sets."""
    for name in WMT_SETS:
        for i, texts in enumerate(reader.parallel(f"{name}.1.txt", f"{name}.2.txt")):
            yield group(f"pairs/{name}.test.groups.jsonl.gz", f"{name}-{i}", texts)


def paranmt_small(reader: Reader) -> Iterator[Row]:
    """Yield the development and test pairs of ParaNMT-small."""
    for split, name in (("dev", "valid"), ("test", "test")):
        for first, second in reader.parallel(f"{name}_src.txt", f"{name}_trg.txt"):
            yield record(
                f"pairs/paranmt-small.{split}.jsonl.gz", text1=first, text2=second, label=1
            )


_TURNS_PER_GROUP = 4
_MOST_GROUPS = 10  # One set of acts gives no more, since a few sets are very common.


class _Turn(NamedTuple):
    """A turn of Schema-Guided Dialogue, with the start, end and name of each slot in it."""

    text: str
    spans: list[tuple[int, int, str]]

    @property
    def values(self) -> dict[str, str]:
        """Return each slot's text."""
        return {slot: self.text[start:end] for start, end, slot in self.spans}

    def filled(self, values: dict[str, str]) -> str:
        """Return the text with these values in its slots."""
        text = self.text
        for start, end, slot in sorted(self.spans, reverse=True):
            text = text[:start] + values[slot] + text[end:]
        return text


def _acts(frame: dict[str, Any], marked: set[str]) -> tuple[tuple[str, ...], ...]:
    """Return the acts, without the values that are marked in the text and can thus be swapped."""
    acts = [
        (act["act"], act["slot"], *(() if act["slot"] in marked else act["values"]))
        for act in frame["actions"]
    ]
    return tuple(sorted(acts))


def sgd(reader: Reader) -> Iterator[Row]:
    """Yield groups of Schema-Guided Dialogue's turns that have the same dialogue acts.

    Every training turn follows as a plain sentence, since the project rewrote some of those.
    """
    yield from _sgd_groups(reader)
    turns = (("sgd", said["utterance"]) for said in _turns(reader, "train"))
    yield from distinct_sentences("text/sgd.jsonl.gz", turns)


def _turns(reader: Reader, split: str) -> Iterator[dict[str, Any]]:
    """Yield the turns of a split's dialogues."""
    for name in reader.names(f"{split}/dialogues_*.json"):
        for dialogue in reader.items(name):
            yield from dialogue["turns"]


def _sgd_groups(reader: Reader) -> Iterator[Row]:
    """Yield the groups, each of which takes the slot values of its first turn."""
    for split in ("train", "dev"):
        file = f"pairs/sgd.{split}.groups.jsonl.gz"
        alike: defaultdict[tuple[Any, ...], dict[str, _Turn]] = defaultdict(dict)
        for said in _turns(reader, split):
            frame = said["frames"][0]
            spans = [(s["start"], s["exclusive_end"], s["slot"]) for s in frame["slots"]]
            turn = _Turn(said["utterance"], spans)
            required(turn.text)
            if len(said["frames"]) > 1 or len(turn.values) < len(spans):
                yield dropped(file, "ambiguous_slots")
            elif not spans:  # It is mostly small talk, whose acts say little about its meaning.
                yield dropped(file, "no_slots")
            else:
                key = said["speaker"].lower(), frame["service"], _acts(frame, set(turn.values))
                wording = turn.filled({slot: slot for slot in turn.values})
                if alike[*key, frozenset(turn.values)].setdefault(wording, turn) is not turn:
                    yield dropped(file, "duplicate")
        for i, ((speaker, service, *_), wordings) in enumerate(alike.items()):
            turns = list(wordings.values())
            for j, start in enumerate(range(0, len(turns), _TURNS_PER_GROUP)):
                chosen = turns[start : start + _TURNS_PER_GROUP]
                texts = [turn.filled(chosen[0].values) for turn in chosen]
                row = group(file, f"sgd-{split}-{speaker}-{service}-{i}-{j}", texts)
                yield row if j < _MOST_GROUPS else dropped(file, "over_limit")
