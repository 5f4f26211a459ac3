"""Converters for labelled pairs, and for the labelled texts that measure augmentation.

Where people rated pairs on a scale, a threshold on the rating gives the label.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from ...text.typography import plain, tidy
from ...text.words import fingerprint
from .reader import Reader
from .rows import Row, dropped, record, required

_STS_PARAPHRASE = 4  # This is the lowest score of a paraphrase, from 0 to 5.
_PARABANK_PARAPHRASE = 80  # This is the lowest mean score of a paraphrase, from 0 to 100.
_PARABANK_GRAMMAR = 1.5  # A paraphrase's mean rating for grammar, from 0 to 2, must exceed this.


def _pair(file: str, first: str, second: str, label: str, **fields: str) -> Row:
    if label not in ("0", "1", "0.0", "1.0"):
        raise ValueError(f"the label {label!r} is neither 0 nor 1")
    return record(file, text1=first.strip(), text2=second.strip(), label=int(label[0]), **fields)


def mrpc(reader: Reader) -> Iterator[Row]:
    """Yield MRPC's pairs in the official split.

    `amr_id` names a pair's graphs in BAMBOO, which took its development pairs from train.
    """
    dev = reader.table("bamboo-dev.txt", "\t", quoted=False)
    dev_ids = {(row["#1 ID"], row["#2 ID"]): f"mrpc.dev.{i}" for i, row in enumerate(dev)}
    counts = Counter[str]()
    for split in ("train", "test"):
        for row in reader.table(f"msr_paraphrase_{split}.txt", "\t", quoted=False):
            ids = row["#1 ID"], row["#2 ID"]
            name = dev_ids.get(ids, f"mrpc.{split}.{counts[split]}")
            counts[split] += ids not in dev_ids
            pair = row["#1 String"], row["#2 String"], row["Quality"]
            yield _pair(f"detect/mrpc.{split}.jsonl.gz", *pair, id1=ids[0], id2=ids[1], amr_id=name)


def paws(reader: Reader) -> Iterator[Row]:
    """Yield PAWS's pairs, and the development set's paraphrases again, detokenised, for REAP."""
    positives = "pairs/paws.dev.jsonl.gz"
    for split in ("dev", "test"):
        for row in reader.table(f"{split}.tsv", "\t", quoted=False):
            texts = row["sentence1"], row["sentence2"]
            yield _pair(f"detect/paws.{split}.jsonl.gz", *texts, row["label"], id=row["id"])
            if split == "dev" and row["label"] == "1":
                first, second = (tidy(text)[0] for text in texts)
                is_copy = fingerprint(first) == fingerprint(second)
                yield (
                    dropped(positives, "copy") if is_copy else _pair(positives, first, second, "1")
                )


def multipit(reader: Reader) -> Iterator[Row]:
    """Yield the test split of the experts' labels, detokenised. Nothing is trained on the rest."""
    reader.unpack("multipit_expert.zip")
    for row in reader.table("test.csv", ",", quoted=True):
        first, second = (tidy(row[f"sentence{side}"])[0] for side in (1, 2))
        yield _pair("detect/multipit-expert.jsonl.gz", first, second, row["label"], split="test")


def qqp(reader: Reader) -> Iterator[Row]:
    """Yield the sample of Quora Question Pairs."""
    file = "detect/qqp-sample.all.jsonl.gz"
    for row in reader.table("quora-dev.csv", "\t", quoted=True):
        texts = _unquoted(row["sentence1"]), _unquoted(row["sentence2"])
        label = row["is_duplicate"]  # This copy has lost two labels.
        yield _pair(file, *texts, label) if label else dropped(file, "no_label")


def _unquoted(text: str) -> str:
    """Remove the quotes that a cell still has because this copy was saved as CSV twice."""
    is_quoted = text.startswith('"') and text.endswith('"') and '""' in text
    return text[1:-1].replace('""', '"') if is_quoted else text


def snips(reader: Reader) -> Iterator[Row]:
    """Yield SNIPS's queries with their intents and slots."""
    for split, pattern in (("train", "*/train_*_full.json"), ("validate", "*/validate_*.json")):
        for name in reader.names(pattern):
            # One file spells an emoji as two UTF-8 surrogates.
            text = reader.data(name).decode("utf-8", "surrogatepass")
            text = text.encode("utf-16", "surrogatepass").decode("utf-16")
            [(intent, queries)] = json.loads(text).items()
            for query in reader.each(name, queries):
                text, entities = "", []
                for part in query["data"]:
                    text += part["text"]
                    if "entity" in part:
                        end = len(text.rstrip())
                        entities.append([end - len(part["text"].strip()), end, part["entity"]])
                file = f"downstream/snips.{split}.jsonl.gz"
                yield record(file, text=text.rstrip(), label=intent, entities=entities)


def banking77(reader: Reader) -> Iterator[Row]:
    """Yield BANKING77's queries with their intents."""
    for split in ("train", "test"):
        file = f"downstream/banking77.{split}.jsonl.gz"
        for row in reader.table(f"{split}.csv", ",", quoted=True):
            yield record(file, text=row["text"].strip(), label=row["category"], entities=[])


def wnut17(reader: Reader) -> Iterator[Row]:
    """Yield WNUT-17's texts with their entities. Tokens are joined by spaces."""
    for split in ("train", "dev", "test"):
        for lines in reader.paragraphs(f"{split}.conll"):
            text = ""
            entities: list[list[Any]] = []
            for token, tag in (line.split("\t") for line in lines):
                start, text = len(text), f"{text}{token} "
                if tag.startswith("B-"):
                    entities.append([start, start + len(token), tag[2:]])
                elif tag.startswith("I-"):
                    entities[-1][1] = start + len(token)
            yield record(f"downstream/wnut17.{split}.jsonl.gz", text=text[:-1], entities=entities)


def sts16(reader: Reader) -> Iterator[Row]:
    """Yield the pairs of SemEval-2016's similarity task that have a score."""
    file = "detect/sts16.jsonl.gz"
    for name in reader.names("*.tsv"):
        for line in reader.lines(name):
            score, first, second = line.split("\t")
            if not score:
                yield dropped(file, "no_score")
                continue
            yield record(
                file,
                text1=plain(first),
                text2=plain(second),
                label=int(float(score) >= _STS_PARAPHRASE),
                score=float(score),
                source=name.removesuffix(".tsv"),
            )


def parabank_eval(reader: Reader) -> Iterator[Row]:
    """Yield each machine paraphrase with its mean ratings. Its `group` numbers its source."""
    file = "judged/parabank-eval.jsonl.gz"
    sources = {
        int(row["ref_id"]): required(row["ref_sent"])
        for row in reader.table("ref.tsv", "\t", quoted=False)
    }
    ratings: defaultdict[tuple[int, str, str], list[tuple[float, float]]] = defaultdict(list)
    for row in reader.table("candidates.tsv", "\t", quoted=False):
        if not row["human_score"]:
            yield dropped(file, "no_score")
            continue
        group, text = int(row["ref_id"]), required(row["candidate"])
        ratings[group, sources[group], text].append((float(row["human_score"]), float(row["gm"])))
    for (group, source, text), given in ratings.items():
        if fingerprint(source) == fingerprint(text):
            yield dropped(file, "copy")
            continue
        score, grammar = map(fmean, zip(*given, strict=True))
        yield record(
            file,
            text1=source,
            text2=text,
            label=int(score >= _PARABANK_PARAPHRASE and grammar > _PARABANK_GRAMMAR),
            score=round(score, 1),
            grammar=round(grammar, 2),
            raters=len(given),
            group=group,
        )
