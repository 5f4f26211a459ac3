from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train

from spacy_paraphrase import DataError
from spacy_paraphrase.training.corpora.files import read_entries, read_lexicon
from spacy_paraphrase.training.corpora.mix import GraphSource, HeldOut, Mix
from spacy_paraphrase.training.corpora.prepared import create_reader
from spacy_paraphrase.training.prepare.amr import prepare_amr

ROOT = Path(__file__).parents[2]
EXTRA = """
# ::snt Broken.
(b / broken
# ::snt A headline. ::source news
(h / headline)
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("amr")
    (folder / "train.amr").write_text((ROOT / "corpus/sample/sample.amr").read_text() + EXTRA)
    (folder / "test.amr").write_text("# ::snt close the GATE\n(c / close-01)")
    return folder


@pytest.fixture(scope="module")
def corpus(data, parser):
    source = GraphSource("train.amr", without={"source": "news"}, lenient=True)
    prepare_amr(data, data / "prepared", Mix([], [], [HeldOut("test.amr")], [source]), parser)
    return data / "prepared"


def test_skipped_graphs_are_counted(corpus):
    report = srsly.read_json(corpus / "meta.json")["sources"]["train.amr"]
    assert report == {"graphs": 29, "skipped": {"test_sentence": 1, "malformed": 1, "excluded": 1}}


def test_a_malformed_graph_stops_a_strict_source(data, parser):
    with pytest.raises(DataError, match="graph at line .*never closed.*lenient"):
        prepare_amr(data, data / "none", Mix([], [], [], [GraphSource("train.amr")]), parser)


def test_a_tiny_parser_learns_its_corpus(corpus, tiny_bert, tmp_path):
    overrides = {f"paths.{name}": str(corpus / "train.spacy") for name in ("train", "dev")}
    overrides["components.amr_parser.model.base"] = str(tiny_bert)
    overrides |= {"training.max_epochs": 50, "training.batcher.size": 8}
    train(ROOT / "configs/amr.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-last")
    assert nlp.evaluate(list(create_reader(corpus / "train.spacy")(nlp)))["amr_smatch"] > 0.7


def test_tuning_the_top_leaves_the_lower_layers_as_they_are(corpus, tiny_bert):
    nlp = spacy.blank("en")
    config = {"pretrained": None, "model": {"base": str(tiny_bert)}}
    pipe = nlp.add_pipe("amr_parser", config=config)
    examples = list(create_reader(corpus / "train.spacy")(nlp))
    pipe.initialize(lambda: examples, tuned_layers=0)
    before = pipe.network.weights()
    pipe.update(examples[:4], sgd=nlp.create_optimizer())
    changed = pipe.network.weights().over(before).tensors
    assert "heads.roles.weight" in changed and not any(".bert." in name for name in changed)


def test_the_last_stages_mix_holds_out_every_test_set():
    gold, whole = (Mix.read(ROOT / f"configs/{name}.yml") for name in ("mix-gold-amr", "mix"))
    assert gold.held_out == whole.held_out


def test_amr_files_are_read_with_their_fields(tmp_path):
    text = "# Title\n\n# ::id 1 ::x\n# ::snt A :: b\n(a / b\n :mod 1)\n# ::snt C\n(c / d)"
    (tmp_path / "a.amr").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert list(read_entries(tmp_path / "a.amr")) == [
        ("(a / b\n :mod 1)", {"id": "1", "x": "", "snt": "A :: b"}, 5),
        ("(c / d)", {"snt": "C"}, 8),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a / b)", "line 1: the graph has no sentence"),
        ("# ::snt A\n# ::snt B\n(a / b)", "no graph for the sentence 'A'"),
        ("# ::snt A\n(a / b)\n# ::snt B", "no graph for the sentence 'B'"),
    ],
)
def test_a_sentence_and_its_graph_need_each_other(tmp_path, text, message):
    (tmp_path / "a.amr").write_text(text)
    with pytest.raises(DataError, match=message):
        list(read_entries(tmp_path / "a.amr"))


def test_lexicons_map_words_to_frames(tmp_path):
    (tmp_path / "a").write_text("ability\tn\table-01\nVERBALIZE cook TO person :ARG0-of cook-01\n")
    assert read_lexicon([tmp_path / "a"]) == {"ability": {"able-01"}, "cook": {"cook-01"}}
