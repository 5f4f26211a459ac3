"""The corrections that `prepare-amr` makes to a corpus's graphs."""

import pytest

from spacy_paraphrase import DataError
from spacy_paraphrase.amr import smatch
from spacy_paraphrase.amr.documents import Amr
from spacy_paraphrase.components.targets import get_target_graph
from spacy_paraphrase.training.corpora.mix import GraphSource, Mix
from spacy_paraphrase.training.corpora.prepared import create_reader
from spacy_paraphrase.training.prepare.amr import prepare_amr

UNCLE = "(p / person :ARG0-of (h / have-rel-role-91 :ARG1 (i / i) :ARG2 (u / uncle)))"
# Each sentence has its graph in the corpus, and the graph to learn if that is another.
CASES = {
    "Nobody came.": (
        "(c / come-01 :ARG1 (n / nobody))",
        "(c / come-01 :polarity - :ARG1 (a / anyone))",
    ),
    "No one can swim.": (
        "(p / possible-01 :ARG1 (s / swim-01 :ARG0 (n / no-one)))",
        "(p / possible-01 :polarity - :ARG1 (s / swim-01 :ARG0 (a / anyone)))",
    ),
    "None of the eggs broke.": (
        "(b / break-01 :ARG1 (e / egg :quant (n / none)))",
        "(b / break-01 :polarity - :ARG1 (e / egg :quant (a / any)))",
    ),
    "Nothing.": ("(n / nothing)", "(a / anything :polarity -)"),
    "I didn't see nothing.": (
        "(s / see-01 :polarity - :ARG0 (i / i) :ARG1 (n / nothing))",
        "(s / see-01 :polarity - :ARG0 (i / i) :ARG1 (a / anything))",
    ),
    "He is unarmed.": ("(a / arm-01 :ARG1 (h / he))", "(a / arm-01 :polarity - :ARG1 (h / he))"),
    "It is uneven.": (
        "(u / uneven :polarity - :domain (i / it))",
        "(e / even :polarity - :domain (i / it))",
    ),
    "It is not unusual.": ("(u / unusual :polarity - :domain (i / it))", None),
    "She cried because of him.": (
        "(c / cry-02 :ARG0 (s / she) :cause (h / he))",
        "(c / cry-02 :ARG0 (s / she) :ARG1-of (x / cause-01 :ARG0 (h / he)))",
    ),
    **{f"My uncle {x}s.": (f"(x / {x}-01 :ARG0 {UNCLE})", None) for x in ("sing", "walk", "cook")},
    "My uncle smokes.": (
        "(s / smoke-02 :ARG0 (u / uncle :poss (i / i)))",
        f"(s / smoke-02 :ARG0 {UNCLE})",
    ),
    "We sold 12,500 cars.": ("(s / sell-01 :ARG0 (w / we) :ARG1 (c / car :quant 12500))", None),
}
MIX = Mix([], [], [], [GraphSource("train.amr"), GraphSource("dev.amr", dev=True)])


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    rows = (f"# ::snt {text}\n{graph}\n" for text, (graph, _) in CASES.items())
    (folder / "train.amr").write_text("\n".join(rows))
    (folder / "dev.amr").write_text("# ::snt It rains.\n(r / rain-01)")
    (folder / "written").mkdir()
    (folder / "written/own.amr").write_text("# ::snt It snows.\n(s / snow-01)")
    return folder


@pytest.fixture(scope="module")
def learnt(data, parser):
    prepare_amr(data, data / "out", MIX, parser, written=data / "written")
    docs = [example.reference for example in create_reader(data / "out/train.spacy")(parser)]
    return [(doc.text, get_target_graph(doc)[1]) for doc in docs]


@pytest.mark.parametrize("text", CASES)
def test_graphs_are_corrected(learnt, text):
    given, wanted = CASES[text]
    assert smatch(Amr.of(dict(learnt)[text]).text, wanted or given, exact=True).f1 == 1


def test_digits_are_also_shown_grouped_by_spaces(learnt):
    assert ("=12500", (2, 3), False) in dict(learnt)["We sold 12 500 cars."].nodes


def test_written_graphs_are_repeated(learnt):
    assert [text for text, _ in learnt].count("It snows.") == 3


def test_a_folder_without_graphs_is_refused(data, parser):
    with pytest.raises(DataError, match="has no new graphs"):
        prepare_amr(data, data / "none", MIX, parser, written=data / "missing")
