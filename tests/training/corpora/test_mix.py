"""Reading a mix file, and finding its test sentences."""

import pytest

from spacy_paraphrase import DataError
from spacy_paraphrase.training.corpora.mix import HeldOut, Mix
from tests.training.builders import ROOT


@pytest.mark.parametrize(
    "text",
    ["", "[", "- a", "sources: [{file: a}]", "sources: []\nextra: 1", "sources: [{files: 1}]"],
)
def test_a_bad_mix_is_refused(tmp_path, text):
    (tmp_path / "mix.yml").write_text(text)
    with pytest.raises(DataError, match="Start from a copy of configs/mix.yml"):
        Mix.read(tmp_path / "mix.yml")


@pytest.mark.parametrize("name", ["test.amr", "test.amr.txt", "test.penman", "TEST.AMR"])
def test_a_test_set_may_be_any_file_of_graphs(tmp_path, name):
    (tmp_path / name).write_text("# ::snt It rains.\n(r / rain-01)\n")
    assert Mix([], [], [HeldOut(name)]).test_sentences(tmp_path) == {"itrains"}


def test_the_last_stages_mix_holds_out_every_test_set():
    gold, whole = (Mix.read(ROOT / f"configs/{name}.yml") for name in ("mix-gold-amr", "mix"))
    assert gold.held_out == whole.held_out
