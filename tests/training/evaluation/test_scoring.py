"""`evaluate` on files of pairs, with a tiny writer and the real judge."""

import pytest
import spacy
import srsly

from spacy_paraphrase import DataError, SettingError
from spacy_paraphrase.components.targets import get_target
from spacy_paraphrase.training.corpora.prepared import write_absence, write_corpus
from spacy_paraphrase.training.evaluation.cases import read_cases
from spacy_paraphrase.training.evaluation.reports import check_paths, write_report
from spacy_paraphrase.training.evaluation.scoring import evaluate
from tests.tiny import LESSONS, RAIN

PAIR = [RAIN, LESSONS[RAIN]["reorder"]]


@pytest.fixture(scope="module")
def nlp(taught, tiny_checks):
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("reorder_sow")
    verifier = {key: tiny_checks[key] for key in ("critic", "min_quality")}
    pipeline.add_pipe("reap_paraphraser", config=taught | verifier)
    return pipeline


def file_of(folder, *rows):
    srsly.write_jsonl(folder / "pairs.jsonl", rows)
    return folder / "pairs.jsonl"


def test_the_true_order_leads_to_the_reference_and_the_source_order_does_not(nlp, tmp_path):
    path = file_of(tmp_path, {"texts": PAIR}, {"texts": ["a b " * 70, "b a"]})
    results, (row,) = evaluate(nlp, {"generation": path}, n=3)
    found = results["generation"]
    assert (found["size"], found["available"], found["skipped"]) == (1, 2, {"too_long": 1})
    orders = found["orders"]
    assert orders["true"]["oracle_bleu"] == pytest.approx(100)
    assert orders["source"]["oracle_rouge_l"] < 80 and orders["true"]["rejected"] < 100
    distinct = {name: len({tuple(output["order"]) for output in row[name]}) for name in orders}
    assert [len(row[name]) for name in orders] == [3] * 4
    assert (distinct["source"], distinct["random"], distinct["true"]) == (1, 3, 1)
    assert distinct["sow"] > 1
    given = [paraphrase.text for paraphrase in nlp(RAIN)._.paraphrases]
    assert row["returned"] == given and PAIR[1] in given
    assert (found["returned"]["outputs"], found["returned"]["empty"]) == (len(given), 0)

    table = write_report(results, tmp_path / "report.json", [row], tmp_path / "rows.jsonl")
    assert "| true order | 100.0 | 100.0 |" in table and "Skipped: too_long 1." in table
    assert (tmp_path / "report.md").read_text(encoding="utf-8") == table
    assert srsly.read_json(tmp_path / "report.json").keys() == {"version", *results}
    assert next(srsly.read_jsonl(tmp_path / "rows.jsonl"))["references"] == PAIR[1:]


def test_rows_that_give_no_case_are_counted(parser, tmp_path):
    path = file_of(
        tmp_path,
        {"texts": [PAIR[0], "Home stayed.", PAIR[1]], "human": [False, False, True]},
        {"texts": PAIR, "human": [True, False]},
        {"text1": "It rained.", "text2": "It snowed.", "label": 0},
        {"texts": ["...", "?"]},
        {"texts": ["It rained.", "rain " * 600]},
    )
    (case,), available, skipped = read_cases(parser, path, 0)
    assert (case.references, available) == (PAIR[1:], 1)
    assert case.doc[get_target(case.doc).order[0]].text == "because"
    assert skipped == dict.fromkeys(["no_reference", "no_paraphrase", "no_words", "too_long"], 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"texts": PAIR, "label": "maybe"}, "line 1 has the label 'maybe'"),
        ({"texts": PAIR, "human": ["true", "false"]}, 'line 1: "human" must list'),
        ({"texts": PAIR, "human": [True]}, 'line 1: "human" must list'),
        ({"text": "Alone."}, "holds no sentence with a paraphrase"),
    ],
)
def test_bad_rows_are_named(parser, tmp_path, row, message):
    with pytest.raises(DataError, match=message):
        read_cases(parser, file_of(tmp_path, row), 0)


def test_a_pipeline_that_lacks_a_part_is_refused(parser, tmp_path):
    path = file_of(tmp_path, {"texts": PAIR})
    with pytest.raises(SettingError, match="no reap_paraphraser"):
        evaluate(parser, {"generation": path})
    with pytest.raises(SettingError, match="no dependency parser"):
        read_cases(spacy.blank("en"), path, 0)


def test_an_absent_or_empty_corpus_is_passed_over_and_a_wrong_one_is_not(nlp, tmp_path):
    write_absence(tmp_path / "absent", "The data holds no pairs.")
    write_corpus(tmp_path / "empty", [nlp.make_doc("No target.")], [], {})
    files = {"generation": tmp_path / "absent/dev.spacy", "parser": tmp_path / "empty/dev.spacy"}
    results, rows = evaluate(nlp, files)
    table = write_report(results, tmp_path / "report.json", rows, None)
    assert "Generation: passed over. The data holds no pairs." in table
    assert "Parser: passed over." in table and results.keys() == {"passed_over"}
    for name, message in [("missing.spacy", "Cannot read"), ("train.spacy", "no paraphrases")]:
        with pytest.raises(DataError, match=message):
            evaluate(nlp, {"generation": tmp_path / "empty" / name})


@pytest.mark.parametrize(
    ("output", "rows", "message"),
    [
        ("report.txt", "rows.jsonl", "does not end in .json"),
        ("report.json", "pairs.jsonl", "would be lost"),
        ("pairs.jsonl/report.json", "rows.jsonl", "Cannot write"),
    ],
)
def test_outputs_are_checked_before_the_work(tmp_path, output, rows, message):
    data = file_of(tmp_path, {"texts": PAIR})
    with pytest.raises(SettingError, match=message):
        check_paths(tmp_path / output, tmp_path / rows, [data])
    assert list(tmp_path.iterdir()) == [data]
