import json
from pathlib import Path

import pytest
import torch

from spacy_paraphrase import DataError
from spacy_paraphrase.cli.training import train_critic
from spacy_paraphrase.models.checkers import Marked, critic_checker
from spacy_paraphrase.models.hub import BaseModel
from spacy_paraphrase.training.judged import read_judged

ROW = '{"source": "We left early.", "good": ["Early we left."], "bad": ["Left we."]}\n'


def test_a_critic_learns_its_examples(tiny_deberta, tmp_path):
    (tmp_path / "a.jsonl").write_text(ROW * 8)
    train_critic(tmp_path, tmp_path / "out", base=str(tiny_deberta), epochs=40)
    weights = str(tmp_path / "out/critic.safetensors")
    critic = critic_checker(BaseModel(str(tiny_deberta), None), weights, torch.device("cpu"))
    ((good, bad),) = critic.one_way([("We left early.", ["Early we left.", "Left we."])], 1)
    assert good > 0.7 and bad < 0.3


def test_training_goes_on_from_weights_and_leniency_shifts_the_odds(tiny_deberta, tmp_path):
    def odds(name, **settings):
        train_critic(tmp_path, tmp_path / name, base=str(tiny_deberta), **settings)
        weights = str(tmp_path / name / "critic.safetensors")
        critic = critic_checker(BaseModel(str(tiny_deberta), None), weights, torch.device("cpu"))
        scores = critic.one_way([("We left early.", ["Early we left.", "Left we."])], 1)
        return torch.tensor(scores[0]).logit()

    (tmp_path / "a.jsonl").write_text(ROW * 8)
    odds("first", epochs=40)
    start = str(tmp_path / "first/critic.safetensors")
    good, bad = further = odds("further", epochs=1, start=start)
    assert good > 0.8 and bad < -0.8
    lenient = odds("lenient", epochs=1, start=start, leniency=1.5)
    assert (lenient - further).tolist() == pytest.approx([1.5, 1.5], abs=0.01)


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
        '{"source": "a cat", "good_edits": [], "bad_edits": [], "good": ["b"]}',
    ],
)
def test_a_bad_row_is_named(tmp_path, line):
    (tmp_path / "a.jsonl").write_text(ROW + line)
    with pytest.raises(DataError, match="a.jsonl', line 2"):
        read_judged(tmp_path)


def test_one_class_is_refused(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"source": "a", "good": ["b"], "bad": []}')
    with pytest.raises(DataError, match="both good and bad"):
        read_judged(tmp_path)


def test_a_critic_learns_to_judge_each_edit_of_a_text(tiny_deberta, tmp_path):
    edits = {"good_edits": [[0, "We", "They"]], "bad_edits": [[8, "early", "late"]]}
    (tmp_path / "a.jsonl").write_text((json.dumps({"source": "We left early."} | edits) + "\n") * 8)
    train_critic(tmp_path, tmp_path / "out", base=str(tiny_deberta), epochs=40)
    weights = str(tmp_path / "out/critic.safetensors")
    critic = critic_checker(BaseModel(str(tiny_deberta), None), weights, torch.device("cpu"))
    rewrite = Marked("They left late.", [range(4), range(10, 14)])
    ((good, bad),) = critic.parts([[("We left early.", rewrite)]], 1)
    assert critic.reads_edits and good > 0.7 and bad < 0.3


@pytest.mark.parametrize("name", ["judged", "judged-rules", "judged-checked"])
def test_a_shipped_corpus_judges_each_rewrite_once(name):
    rows = read_judged(Path(__file__).parents[2] / "corpus" / name)
    rewrites = [(row.source, text) for row in rows for text, _ in row.rewrites]
    assert len(set(rewrites)) == len(rewrites) > 1000
