import gzip
import tracemalloc

import pytest

from spacy_paraphrase.training.conversion.paranmt import FILE, ParaNmt
from spacy_paraphrase.training.conversion.rows import write_rows


def numbered(path, count):
    path.write_text("".join(f"Bus {i} is late .\tLate is bus {i} .\t0.8\n" for i in range(count)))
    return path


def pairs(project):
    return [(row["text1"], row["text2"]) for row in project.rows("pairs/paranmt-50m.train")]


def test_good_pairs_are_kept_without_test_sentences(project, tmp_path, capsys):
    path = tmp_path / "para-nmt-50m.txt"
    path.write_text(
        "\"Tom , it 's late .\tIt is late , Tom .\t0.81\n"
        "It rains.\tA fish.\t0.12\n"
        "It rains.\t\tnan\n"
        "Yes.\tYes.\t1.0\n"
        "The test run is over.\tThe trial has ended.\t0.7\n"
    )
    assert project.convert("--only", "paranmt-small", "--paranmt", path) == 0
    assert pairs(project) == [("\"Tom, it's late.", "It is late, Tom.")]
    assert "kept 1; dropped 2 low_score, 1 copy, 1 test_sentence" in capsys.readouterr().out


def test_a_gzipped_file_with_no_scores_is_read(project, tmp_path):
    path = tmp_path / "para-nmt-5m-processed.txt.gz"
    path.write_bytes(gzip.compress(b"we left .\twe went away .\r\n"))
    assert project.convert("--only", "paranmt-50m", "--paranmt", path) == 0
    assert pairs(project) == [("we left.", "we went away.")]


def test_the_sample_has_the_size_asked_for_and_spans_the_file(project, tmp_path):
    path = numbered(tmp_path / "para.txt", 1000)
    assert project.convert("--only", "paranmt-50m", "--paranmt", path, "--paranmt-pairs", 100) == 0
    numbers = [int(first.split()[1]) for first, _ in pairs(project)]
    assert len(set(numbers)) == 100
    assert 35 < sum(number < 500 for number in numbers) < 65


def test_memory_does_not_grow_with_the_file(tmp_path):
    peaks = []
    for count in (1000, 10_000):
        large = ParaNmt(numbered(tmp_path / "para.txt", count), count, 0.5)
        tracemalloc.start()
        counts = write_rows(tmp_path, large.rows())
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert counts[FILE]["kept"] == count
    assert peaks[1] < peaks[0] + 100_000


@pytest.mark.parametrize(
    "text, expected",
    [
        ("a\tb\t0.9\nc\td\n", "line 2: it has 2 columns, not 3"),
        ("a,b,0.9\n", "line 1: it has 1 columns"),
        ("a\tb\tscore\n", "line 1: the score 'score' is no number"),
        ("a\tb\t0.9\n\n \td\t0.9\n", "line 3: a text is empty"),
        ("a\tb\t0.1\n", "has no usable rows"),
        ("", "has no usable rows"),
    ],
)
def test_a_bad_line_stops_the_run(project, tmp_path, text, expected):
    (tmp_path / "para.txt").write_text(text)
    message = project.convert("--only", "paranmt-50m", "--paranmt", tmp_path / "para.txt")
    assert "para.txt'" in message and expected in message


def test_the_zip_or_a_missing_file_is_refused(project, tmp_path):
    (tmp_path / "para.zip").write_bytes(b"PK")
    for name in ("para.zip", "absent.txt"):
        assert "Name the unzipped" in project.convert("--paranmt", tmp_path / name)
