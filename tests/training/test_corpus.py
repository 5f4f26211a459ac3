from itertools import islice

import spacy
from spacy.training import Example

from spacy_paraphrase.training.corpus import create_batcher, create_schedule, write_corpus

DOCS = list(spacy.blank("en").pipe("word " * (1 + i % 7) + str(i) for i in range(200)))


def test_a_resumed_run_gets_the_batches_that_were_left():
    def two_epochs(batcher):
        examples = [Example(doc, doc) for doc in DOCS]
        return [[eg.text for eg in batch] for _ in range(2) for batch in batcher(examples)]

    assert two_epochs(create_batcher(4, 5, done=60)) == two_epochs(create_batcher(4, 5))[60:]


def test_a_resumed_schedule_warms_up_and_rejoins_the_whole_one(tmp_path):
    write_corpus(tmp_path, DOCS, [], {})
    whole, rest = (
        list(islice(create_schedule(tmp_path / "train.spacy", 1, 1, 1.0, done=done), 200 - done))
        for done in (0, 100)
    )
    assert rest[0] < 0.1 < whole[100]
    assert rest[20:] == whole[120:]
