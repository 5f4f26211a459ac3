"""Helpers that the tests of training share."""

from pathlib import Path

import spacy
from spacy.cli.train import train

from spacy_paraphrase.training.corpora.prepared import create_reader

ROOT = Path(__file__).parents[2]


def examples(corpus, name, nlp=None):
    """Return the examples of one file of a prepared corpus."""
    return list(create_reader(corpus / f"{name}.spacy")(nlp or spacy.blank("en")))


def spacy_train(config, data, output, overrides):
    """Run `spacy train`, with one file for training and development, and load the result."""
    paths = {f"paths.{name}": str(data) for name in ("train", "dev")}
    train(ROOT / "configs" / config, output, overrides=paths | overrides)
    return spacy.load(output / "model-last")
