import pytest

from spacy_paraphrase.training.corpora.files import read_entries, read_lexicon


@pytest.mark.parametrize(
    "file, groups",
    [
        ("tatoeba.train", [["I am cold.", "I feel cold."]]),
        (
            "bible-pd.train",
            [
                ["The Lord sent rain on the dry hills.", "The Lord sent rain to the dry hills."],
                ["All day long the herds drank.", "The herds drank all day long."],
                [
                    "The Lord sent rain on the dry hills. All day long the herds drank.",
                    "The Lord sent rain on the dry hills, and all day the herds drank.",
                ],
            ],
        ),
        ("spider.train", [["How many goats live here?", "Count the goats."]]),
        ("sgd.dev", [["Sail to Oslo.", "Oslo is my goal."]]),
        ("advising.train", [["Is a 200-level class hard?", "Are 200-level classes tough?"]]),
        ("wmt22-cs-en.test", [["Prices rose in wmt22-cs-en.", "In wmt22-cs-en, prices went up."]]),
        (
            "mlqe-et-en.test",
            [
                ["The mill is old.", "It's an old mill.", "Old is the mill."],
                ["The pond froze.", "Ice covered the pond."],
            ],
        ),
    ],
)
def test_texts_that_mean_the_same_are_grouped(converted, file, groups):
    assert [row["texts"] for row in converted.rows(f"pairs/{file}.groups")] == groups


def test_a_machines_translation_is_marked(converted):
    assert converted.rows("pairs/mlqe-et-en.test.groups")[0]["human"] == [True, True, False]


@pytest.mark.parametrize(
    "file, pairs",
    [
        ("pairs/paws.dev", [("Ann, a vet, left.", "A vet, Ann, left.", 1)]),
        ("detect/paws.test", [("To Rome from Bern .", "To Bern from Rome .", 0)]),
        (
            "pairs/paranmt-small.dev",
            [("the valid run is over .", "we finished the valid run .", 1)],
        ),
        (
            "detect/mrpc.train",  # an official split, so the test sentence stays
            [("Bonds fell.", "Bonds were flat.", 0), ('"No, he said.', "Shares rose.", 1)],
        ),
        (
            "detect/qqp-sample.all",  # the last row is the test, and the first shared a sentence
            [
                ('Is "tea" good?', "Is tea healthy?", 1),
                ("Why is ice slick?", "What makes ice slippery?", 1),
            ],
        ),
    ],
)
def test_pairs_keep_their_labels(converted, file, pairs):
    assert [(r["text1"], r["text2"], r["label"]) for r in converted.rows(file)] == pairs


def test_mrpc_pairs_name_their_graphs_even_those_with_a_test_sentence(converted):
    names = [row["amr_id"] for row in converted.rows("detect/mrpc.train")]
    assert names == ["mrpc.dev.0", "mrpc.train.0"]
    [entry] = read_entries(converted.output / "amr/bamboo-mrpc.overlap.amr.gz")
    assert (entry.fields["id"], entry.sentence) == ("mrpc.train.0.2", "Shares rose.")


@pytest.mark.parametrize(
    "file, row",
    [
        ("snips.train", {"text": "play Blue Tin", "label": "Play", "entities": [[5, 13, "album"]]}),
        ("snips.validate", {"text": "🎵 on", "label": "Play", "entities": []}),
        ("banking77.train", {"text": "My card, sadly, broke.", "label": "card", "entities": []}),
        ("wnut17.dev", {"text": "dev New Bay", "entities": [[4, 11, "location"]]}),
    ],
)
def test_labelled_texts_keep_their_spans(converted, file, row):
    assert converted.rows(f"downstream/{file}") == [row]


@pytest.mark.parametrize(
    "file, sentences",
    [
        ("lpp.dev", ["One hums."]),
        ("lpp.test", ["Two hum."]),
        ("lpp.train", ["Three hum."]),
        ("bio.train", ["Mice hum.", "Rats hum."]),
        ("guidelines.all", ["A hum.", "Humming."]),
        ("massive.dev", ["wake me dev"]),
        ("wiser-dialogue.all", ["I hum ."]),
        ("qald9.test", ["What hums?"]),
        ("scout.all", ["hum twice"]),
        ("bamboo-mrpc.train", ["A para src train hums."]),
        ("bamboo-sick.dev", ["A sick src dev hums.", "A sick tgt dev hums."]),
        ("ukp-aspect.all", ["Dams help.", "Dams harm."]),
        ("ukp-conclusions.all", ["Build dams.", "Ban dams."]),
    ],
)
def test_graphs_are_whole_and_in_their_split(converted, file, sentences):
    entries = list(read_entries(converted.output / f"amr/{file}.amr.gz"))
    assert [entry.sentence for entry in entries] == sentences
    assert all(entry.graph.count("(") == entry.graph.count(")") > 0 for entry in entries)


def test_sts_graphs_name_the_source_that_the_mix_leaves_out(converted):
    entry = next(read_entries(converted.output / "amr/bamboo-stsb.train.amr.gz"))
    assert (entry.fields["source"], entry.fields["label"]) == ("MSRpar", "4.5")


def test_lexicons_are_read_even_from_malformed_xml(converted):
    assert read_lexicon(converted.output.glob("amr/lexicon/*")) == {
        "hum along": {"hum-along-02"},
        "r&d": {"r-91"},
        "hummer": {"hum-01"},
    }


def test_trees_are_cleaned_and_stay_in_step_with_their_texts(converted):
    assert converted.text("trees/masc.test.trees") == "(TOP (S (VP (VB Wait) (-RRB- -RRB-))))\n"
    assert converted.rows("trees/masc.test.text")[0]["tokens"] == ["Wait", ")"]
    assert converted.text("trees/masc.dev.trees") == "(TOP (VP (VB Run)))\n"
    assert [row["text"] for row in converted.rows("trees/masc.dev.text")] == ["Run"]
    assert [row["text"] for row in converted.rows("trees/gum.train.text")] == ["Snow fell"]


def test_sts_pairs_with_a_score_are_labelled(converted):
    rows = [(row["text1"], row["label"], row["source"]) for row in converted.rows("detect/sts16")]
    assert rows == [("Why wax skis?", 1, "question-question"), ('"Oil it.', 0, "answer-answer")]


def test_a_parabank_paraphrase_needs_both_meaning_and_grammar(converted):
    rows = converted.rows("judged/parabank-eval")
    assert {(row["text1"], row["group"]) for row in rows} == {("It's cold outside.", 7)}
    assert [(r["text2"], r["label"], r["score"], r["grammar"], r["raters"]) for r in rows] == [
        ("It is cold out.", 1, 80, 2, 2),
        ("Outside cold is.", 0, 95, 1.5, 2),
        ("It is warm out.", 0, 20, 2, 1),
    ]


def test_multipit_is_detokenised(converted):
    (row,) = converted.rows("detect/multipit-expert")
    assert (row["text1"], row["text2"], row["label"]) == ("Snow, at last!", "It is snowing.", 1)
