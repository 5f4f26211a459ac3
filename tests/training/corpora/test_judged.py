"""Reading the verifier's labelled rewrites."""

from pathlib import Path

import pytest
import srsly

from spacy_paraphrase import DataError
from spacy_paraphrase.text.words import fingerprint
from spacy_paraphrase.training.corpora.judged import (
    read_contrasts,
    read_judged,
    read_sound,
)
from spacy_paraphrase.training.corpora.rewrites import is_for_development, source_key

ROOT = Path(__file__).parents[3]
ROW = '{"source": "We left early.", "good": ["Early we left."], "bad": ["Left we."]}\n'


def test_rows_give_examples_as_the_verifier_reads_them(tmp_path):
    public = {source_key("It rains."): "It rains."}
    rows = [
        {"source": "we left 🙂", "good": ["we went"], "doubtful": ["We fled"], "bad": ["We came"]},
        {"source": "A cat sat.", "good_edits": [[2, "cat", "puss"]], "bad_edits": [[0, "A", "No"]]},
        {"key": source_key("it rains"), "good": ["Rain falls."]},
        {"key": source_key("An absent text."), "good": ["A missing text."]},
        {"source": "A test.", "good": ["An exam."]},
    ]
    srsly.write_jsonl(tmp_path / "a.jsonl", rows)
    assert read_judged(tmp_path, public, {fingerprint("a test")}) == [
        ("We left", "We went", 1),
        ("We left", "We fled", 0),
        ("We left", "We came", 0),
        ("A cat sat.", "A puss sat.", 1),
        ("A cat sat.", "No cat sat.", 0),
        ("It rains.", "Rain falls.", 1),
    ]


def test_contrasts_and_the_corpus_give_examples_but_not_its_development_sources(tmp_path):
    row = {"texts": ["We left.", "We went."], "contrast": ["We left.", "We came."]}
    srsly.write_jsonl(tmp_path / "a.jsonl", [row])
    assert read_contrasts(tmp_path) == [("We left.", "We came.", 0), ("We left.", "We went.", 1)]
    pairs = {f"We left at {i}.": f"We went at {i}." for i in range(200)}
    rows = [{"source": source, "rewrites": {"reword": text}} for source, text in pairs.items()]
    srsly.write_jsonl(tmp_path / "a.jsonl", rows)
    wanted = [(source, text, 1) for source, text in pairs.items() if not is_for_development(source)]
    assert read_sound(tmp_path, {}, set()) == wanted and len(wanted) < 200


@pytest.mark.parametrize(
    "line",
    [
        "{",
        "[]",
        '{"source": "a", "good": []}',
        '{"source": "a", "good": "b", "bad": []}',
        '{"source": "a", "good": [1], "bad": []}',
        '{"source": " ", "good": ["b"], "bad": []}',
        '{"source": "a", "good": ["\\ud800"], "bad": []}',
        '{"source": "a cat", "good_edits": [[0, "cat", "dog"]], "bad_edits": []}',
        '{"source": "a cat", "good_edits": [[2, "ca", "dog"]], "bad_edits": []}',
        '{"source": "a cat", "good_edits": [[-3, "cat", "dog"]], "bad_edits": []}',
        '{"source": "a cat", "good_edits": [[2, "cat"]], "bad_edits": []}',
        '{"source": "a cat", "good_edits": [[2, "cat", ""]], "bad_edits": []}',
    ],
)
def test_a_bad_row_is_named(tmp_path, line):
    (tmp_path / "a.jsonl").write_text(ROW + line)
    with pytest.raises(DataError, match="a.jsonl', line 2"):
        read_judged(tmp_path, {}, set())


def test_one_class_is_refused(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"source": "a", "good": ["b"], "bad": []}')
    with pytest.raises(DataError, match="both good and bad"):
        read_judged(tmp_path, {}, set())


def test_each_file_of_the_projects_corpus_judges_each_rewrite_once():
    paths = sorted((ROOT / "corpus/judged").rglob("*.jsonl"))
    rewrites, public = [], {}
    for path in paths:
        for row in srsly.read_jsonl(path):
            source = row.get("source") or public.setdefault(row["key"], row["key"])
            texts = (text for label in ("good", "doubtful", "bad") for text in row.get(label, []))
            rewrites += [(path, source, text) for text in texts]
    assert len(read_judged(ROOT / "corpus/judged", public, set())) == len(set(rewrites)) > 1000
