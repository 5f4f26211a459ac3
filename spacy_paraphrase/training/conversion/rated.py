"""Converters for pairs that people rated on a scale. A threshold on the rating gives the label."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from ...syntax.typography import plain
from ...syntax.words import fingerprint
from .reader import Reader
from .rows import Row, dropped, record, required

_STS_PARAPHRASE = 4  # the lowest score of a paraphrase, from 0 to 5
_PARABANK_PARAPHRASE = 80  # the lowest mean score of a paraphrase, from 0 to 100
_PARABANK_GRAMMAR = 1.5  # the mean rating that a paraphrase must exceed, from 0 to 2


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
