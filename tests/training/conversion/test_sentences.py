"""The converted sentences are those that the rewrites' keys stand for."""

import pytest

from spacy_paraphrase.training.corpora.mix import Mix
from spacy_paraphrase.training.corpora.rewrites import public_sources, source_key


@pytest.mark.parametrize(
    "file, sentences",
    [
        ("common-voice", [("DNGros", "The gate's open."), ("DNGros", "Mind the step.")]),
        (
            "requests",  # one training request is also in the test split
            [
                ("clinc150", "dim the lamp"),
                ("clinc150", "how tall is a yak"),
                ("nlu++", "Is there a lift?"),
                ("taskmaster4", "One mocha, please."),
            ],
        ),
        (
            "prose",
            [
                ("strategyqa-question", "Can eels knit?"),
                ("strategyqa-fact", "Eels have no hands"),
                ("ntrex", "The bridge reopened. Traffic eased."),
                ("condaqa-wikipedia", "Nobody knew."),
                ("condaqa-wikipedia", "Dr. Ash left in 1901."),
                ("condaqa-wikipedia", "Was it far?"),
                ("condaqa-wikipedia", "He met J. Orr. Nobody knew."),
            ],
        ),
        ("sgd", [("sgd", "Sail to Oslo."), ("sgd", "Cork is my goal."), ("sgd", "Thanks.")]),
    ],
)
def test_each_sentence_is_written_once_with_its_source(converted, file, sentences):
    assert [(row["source"], row["text"]) for row in converted.rows(f"text/{file}")] == sentences


def test_the_mix_finds_a_sentence_by_its_key(converted):
    sources = public_sources(converted.output, Mix.read(converted.mix).rewritten)
    assert sources[source_key("can eels knit")] == "Can eels knit?"


def test_clinc150s_test_split_keeps_its_intents(converted):
    row = {"text": "ring the vet", "label": "call", "entities": []}
    assert converted.rows("downstream/clinc150.test") == [row]
