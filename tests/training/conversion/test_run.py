import json

import pytest

from spacy_paraphrase.text.words import fingerprint
from spacy_paraphrase.training.conversion.run import matches
from spacy_paraphrase.training.corpora.files import read_rows
from spacy_paraphrase.training.corpora.mix import Mix

PAWS = "id\tsentence1\tsentence2\tlabel\n"


def test_what_is_kept_and_dropped_is_printed_and_saved(project, capsys):
    assert project.convert("--only", "tatoeba", "--only", "spider") == 0
    file, printed = "pairs/tatoeba.train.groups.jsonl.gz", capsys.readouterr().out
    assert f"{file}: kept 1; dropped 2 no_paraphrase, 1 duplicate, 1 test_sentence\n" in printed
    assert "were not removed: pairs/wmt21-de-en.test.groups.jsonl.gz" in printed
    report = json.loads(project.written()["conversion.json"])
    assert (report["version"], report["files"][file]["test_sentence"]) == (1, 1)


def test_no_paraphrase_for_training_has_a_test_sentence(converted):
    mix = Mix.read(converted.mix)
    tests = mix.test_sentences(converted.output)
    paths = [path for source in mix.sources for path in converted.output.glob(source.files)]
    texts = {
        fingerprint(text) for path in paths for row in read_rows(path) for text in row["texts"]
    }
    assert fingerprint("How many owls live here?") in tests
    assert texts and not texts & tests


@pytest.mark.parametrize("pattern", ["*.gz", "amr/*.test.amr.gz", "**/lpp.*", "./pairs/s*", "*/*"])
def test_patterns_match_as_the_mix_reads_them(converted, pattern):
    files = [file for file in converted.written() if not file.startswith("trees/")]
    globbed = set(converted.output.glob(pattern))
    assert [f for f in files if matches(f, pattern) != (converted.output / f in globbed)] == []


def test_a_second_run_gives_the_same_bytes_and_removes_only_its_own_files(project, capsys):
    assert project.convert("--only", "paws", "--only", "mrpc") == 0
    (project.output / "mine.jsonl").write_text("{}")
    before = project.written()
    assert project.convert("--only", "paws") == 0
    del before["conversion.json"], before["detect/mrpc.train.jsonl.gz"]
    del before["detect/mrpc.test.jsonl.gz"]
    assert {k: v for k, v in project.written().items() if k != "conversion.json"} == before
    assert "Removed detect/mrpc.train.jsonl.gz" in capsys.readouterr().out


def test_a_folder_of_other_files_is_left_alone(project):
    project.output.mkdir()
    (project.output / "mine.jsonl").write_text("{}")
    assert "Name a new folder" in project.convert()
    assert list(project.written()) == ["mine.jsonl"]


def test_a_failed_run_leaves_the_earlier_output(project):
    assert project.convert("--only", "paws") == 0
    before = project.written()
    project.put("scout/Standard-AMR-all.txt", "(h / hum-01)\n")
    assert "Standard-AMR-all.txt', line 1: the graph has no" in project.convert()
    assert project.written() == before
    assert not list(project.folder.glob(".convert-*"))


def test_missing_changed_and_damaged_assets_are_all_named(project):
    (project.assets / "paws/dev.tsv").write_text("changed")
    (project.assets / "paws/test.tsv").unlink()
    (project.assets / "gum/gum.zip").write_text("<html>Not found</html>")
    project.entries["masc/masc.zip"]["sha256"] = "0" * 64
    wrong, missing, damaged, members = project.convert().splitlines()
    assert "dev.tsv' has the checksum" in wrong
    assert project.entries["paws/dev.tsv"]["checksum"] in wrong
    assert "test.tsv' is missing" in missing
    assert "Cannot read" in damaged and "gum.zip" in damaged
    assert "masc.zip' has the checksum" in members and "over 2 members" in members
    assert not project.output.exists()


@pytest.mark.parametrize(
    "name, content, expected",
    [
        ("paws/dev.tsv", "id\tsentence1\tlabel\n1\tA\t1\n", "line 2: 'sentence2' is missing"),
        ("paws/dev.tsv", f"{PAWS}1\tA\tB\t1\n2\tA\t1\n", "line 3: the row and the header differ"),
        ("paws/dev.tsv", f"{PAWS}1\tA\t \t1\n", "line 2: a text is empty"),
        ("paws/dev.tsv", f"{PAWS}1\tA\tB\tyes\n", "line 2: the label 'yes'"),
        ("paws/dev.tsv", f"{PAWS}1\tCafé\tB\t1\n".encode("latin-1"), "line 2 is not UTF-8"),
        ("spider/dev.json", '[{"db_id": "a"}, {}]', "item 1: 'query' is missing"),
        (
            "spider/dev.json",
            '[{"db_id": "a", "query": "b", "SpiderQuestion": ""}, {}]',
            "item 1: a text is empty",
        ),
        ("spider/dev.json", "[\n{", "line 2 column 2"),
        ("wmt/wmt21-de-en.2.txt", "One.\nTwo.\n", "it has 2 lines"),
        ("wmt/wmt21-de-en.1.txt", "\nTwo.\n", "line 1: a text is empty"),
        ("tatoeba/deu-eng.zip", "No zip.", "not a zip file"),
        ("qald9/train.txt", "\n# ::snt Who?\n", "line 2: the sentence has no graph"),
        ("requests/clinc150.json", '{"train": [["hi"]]}', "train item 1"),
        ("sts16/postediting.tsv", "high\tA\tB\n", "line 1"),
        ("parabank-eval/candidates.tsv", "ref_id\tcandidate\n7\tA\n", "line 2: 'human_score'"),
        ("wnut17/dev.conll", "a\tO\n\nb\n", "line 3"),
        ("masc/masc.zip", {"x/Propbank/chZ.mrg": "( (VB Go))\n( (VB"}, "tree 1: the next tree"),
    ],
)
def test_bad_data_is_named_by_file_and_row(project, name, content, expected):
    project.put(name, content)
    message = project.convert("--only", name.partition("/")[0])
    assert f"{name}'" in message and expected in message


def test_a_corpus_with_no_usable_pairs_stops_the_run(project):
    project.put("paws/dev.tsv", f"{PAWS}1\tSame .\tsame\t1\n")
    message = project.convert("--only", "paws")
    assert (
        "paws' has no usable rows for pairs/paws.dev.jsonl.gz (kept 0; dropped 1 copy)" in message
    )


def test_wrong_declarations_and_names_are_explained(project):
    assert "Choose from tatoeba, bible" in project.convert("--only", "pause")
    del project.entries["paws/test.tsv"]
    assert "needs the file 'test.tsv'" in project.convert("--only", "paws")
    del project.entries["paws/dev.tsv"]["checksum"]
    assert "assets/paws/dev.tsv has no `checksum`" in project.convert()
