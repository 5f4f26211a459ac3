import pytest
import spacy
import srsly

from spacy_paraphrase import DataError
from spacy_paraphrase.training.corpora.mix import GraphSource, HeldOut, Mix
from spacy_paraphrase.training.prepare.amr import prepare_amr
from tests.training.builders import ROOT, examples, spacy_train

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
    overrides = {"components.amr_parser.model.base": str(tiny_bert)}
    overrides |= {"training.max_epochs": 50, "training.batcher.size": 8}
    nlp = spacy_train("amr.cfg", corpus / "train.spacy", tmp_path, overrides)
    assert nlp.evaluate(examples(corpus, "train", nlp))["amr_smatch"] > 0.7


def test_tuning_the_top_leaves_the_lower_layers_as_they_are(corpus, tiny_bert):
    nlp = spacy.blank("en")
    config = {"pretrained": None, "model": {"base": str(tiny_bert)}}
    pipe = nlp.add_pipe("amr_parser", config=config)
    training = examples(corpus, "train", nlp)
    pipe.initialize(lambda: training, tuned_layers=0)
    before = pipe.network.weights()
    pipe.update(training[:4], sgd=nlp.create_optimizer())
    changed = pipe.network.weights().over(before).tensors
    assert "heads.roles.weight" in changed and not any(".bert." in name for name in changed)
