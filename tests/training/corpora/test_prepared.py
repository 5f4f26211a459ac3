from itertools import islice

import pytest
import spacy
from spacy.training import Example

from spacy_paraphrase.training.corpora.prepared import create_batcher, create_schedule, write_corpus

DOCS = list(spacy.blank("en").pipe("word " * (1 + i % 7) + str(i) for i in range(200)))


def test_batches_hold_every_example_once_among_others_of_its_length():
    batches = list(create_batcher(4, 25)(Example(doc, doc) for doc in DOCS))
    assert sorted(eg.text for batch in batches for eg in batch) == sorted(d.text for d in DOCS)
    assert all(len(batch[-1].y) - len(batch[0].y) <= 1 for batch in batches)


def test_the_rate_warms_up_and_falls_with_the_last_epoch(tmp_path):
    write_corpus(tmp_path, DOCS, [], {})
    rates = list(islice(create_schedule(tmp_path / "train.spacy", 2, 2, 1.0), 200))
    assert [rates[i] for i in (0, 19, 109, 199)] == pytest.approx([0.05, 1, 0.5, 0.02])
