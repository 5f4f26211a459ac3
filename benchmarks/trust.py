"""What the check lets through and how much it leaves, by a judge that we use nowhere else."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import spacy
import srsly
import torch
import typer
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_paraphrase.runtime.hub import BaseModel

from .data import SETS, all_cases
from .measures import is_long, is_reordered

JUDGE = BaseModel("facebook/bart-large-mnli", "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce")
_SHORT = "under 8 words"


@torch.inference_mode()
def entailed_both_ways(pairs: Sequence[tuple[str, str]]) -> list[bool]:
    """Whether entailment is the judge's likeliest label in each direction."""
    model, tokenizer = JUDGE.load("AutoModelForSequenceClassification").eval(), JUDGE.tokenizer()
    tokenizer.enable_padding(pad_id=model.config.pad_token_id)
    verdicts: dict[tuple[str, str], bool] = {}
    for batch in minibatch(sorted(set(pairs), key=lambda pair: (len("".join(pair)), pair)), 4):
        rows = tokenizer.encode_batch([way for a, b in batch for way in ((a, b), (b, a))])
        logits = model(
            input_ids=torch.tensor([row.ids for row in rows]),
            attention_mask=torch.tensor([row.attention_mask for row in rows]),
        ).logits
        entailed = logits.argmax(1) == model.config.label2id["entailment"]
        verdicts |= zip(batch, entailed.view(-1, 2).all(1).tolist(), strict=True)
    return [verdicts[pair] for pair in pairs]


def sources(data: Path, split: str, size: int) -> dict[str, list[str]]:
    """`size` long sentences of each set, and as many short ones from all of them."""
    sets = {name: [case.source for case in cases] for name, cases in all_cases(data, split).items()}
    groups = {name: list(filter(is_long, texts)) for name, texts in sets.items()}
    groups[_SHORT] = [text for texts in sets.values() for text in texts if not is_long(text)]
    return {name: random.Random(0).sample(texts, size) for name, texts in groups.items()}


def report(name: str, docs: Sequence[Doc]) -> None:
    counts = [len(doc._.paraphrases) for doc in docs]
    print(
        f"{name} ({len(docs)})",
        f"returned {fmean(counts):.2f}",
        f"at least one {fmean(map(bool, counts)):.3f}",
        f"reordered {fmean(map(is_reordered, docs)):.3f}",
        sep=" | ",
        flush=True,
    )


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    size: Annotated[int, typer.Option(help="Sentences from each set.")] = 50,
    judged: Annotated[int, typer.Option(help="Outputs for the judge. Tune with 0.")] = 300,
    config: Annotated[str, typer.Option(help="The paraphraser's settings, as JSON.")] = "{}",
    save: Annotated[Path | None, typer.Option(help="A file for the outputs, shuffled.")] = None,
) -> None:
    if split not in SETS:
        raise typer.BadParameter("--split is test or dev.")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reap_paraphraser", config={"n": 5, **srsly.json_loads(config)})
    groups = sources(data, split, size)
    stream = nlp.pipe((text for texts in groups.values() for text in texts), batch_size=1000)
    docs = {name: [next(stream) for _ in texts] for name, texts in groups.items()}
    for name, own in docs.items():
        report(name, own)
    report("8 or more words", [doc for name in docs if name != _SHORT for doc in docs[name]])
    statuses = [doc._.paraphrase_status for own in docs.values() for doc in own]
    print("codes", dict(Counter(status.code for status in statuses)))
    print("dropped", dict(sum((Counter(s.dropped) for s in statuses), Counter()).most_common()))

    rows = [
        {"set": name, "source": doc.text, "text": p.text, "score": p.score, "rank": rank}
        for name, own in docs.items()
        for doc in own
        for rank, p in enumerate(doc._.paraphrases)
    ]
    random.Random(0).shuffle(rows)
    if save:
        srsly.write_jsonl(save, rows)
    if sample := rows[:judged]:
        verdicts = entailed_both_ways([(row["source"], row["text"]) for row in sample])
        for name in docs:
            found = [ok for row, ok in zip(sample, verdicts, strict=True) if row["set"] == name]
            print(f"{name}: {sum(found)} of {len(found)} entailed both ways")
        print(f"entailed both ways {fmean(verdicts):.3f} of {len(sample)}")


if __name__ == "__main__":
    typer.run(main)
