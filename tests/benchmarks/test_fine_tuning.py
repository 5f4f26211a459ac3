import gzip
import json

from benchmarks.fine_tuning import domain_pairs, share_of_new_words


def test_only_the_words_that_an_output_adds_count():
    outputs = ["Behold, he went up.", "He went uphill."]
    assert share_of_new_words("He went up.", outputs, {"he", "went", "behold"}) == 0.5
    assert share_of_new_words("He went up.", ["Up he went."], {"he"}) is None


def test_the_pairs_are_usable_distinct_and_in_no_test_set(tmp_path):
    good = ["The king went up to the city.", "The king climbed to the town."]
    tested = ["The rain fell on the land.", "Rain came down on the earth."]
    files = {
        "bible-pd.train": [good, good, tested, ["He had 3 sons.", "He had 4 sons."]],
        "spider.dev": [tested[1:]],
    }
    (tmp_path / "pairs").mkdir()
    for name, groups in files.items():
        text = "\n".join(json.dumps({"texts": texts}) for texts in groups)
        (tmp_path / f"pairs/{name}.groups.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    assert domain_pairs(tmp_path, 10) == [good]
