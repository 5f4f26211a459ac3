"""Training and calibrating the verifier on a tiny model."""

import pytest
import torch

from spacy_paraphrase.cli.training import train_critic
from spacy_paraphrase.detection.encoder import NLI
from spacy_paraphrase.paraphrase.verifier import verifier_base, verifier_checker, verifier_weights
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.training import checkpoints, verifier
from spacy_paraphrase.training.corpora.judged import (
    Example,
)

ROW = '{"source": "We left early.", "good": ["Early we left."], "bad": ["Left we."]}\n'
GROUP = ("We left early.", ["Early we left.", "Left we."])


def scores(folder, *groups):
    """Load a weight file as the paraphraser does, on the base that it names."""
    weights = str(folder / "critic.safetensors")
    base = verifier_base(verifier_weights(weights), NLI)
    checker = verifier_checker(base, weights, torch.device("cpu"), True)
    return torch.tensor(checker.one_way(groups, 1))


@pytest.fixture(scope="module")
def trained(tiny_deberta, tmp_path_factory):
    """A folder with `judged` rows, and the `first` weights, whose base had a relative path."""
    folder = tmp_path_factory.mktemp("verifier")
    (folder / "judged").mkdir()
    (folder / "judged/a.jsonl").write_text(ROW * 8)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tiny_deberta.parent)
        train_critic(folder / "judged", folder / "first", base=tiny_deberta.name, epochs=40)
    return folder


def test_a_verifier_learns_its_examples(trained):
    ((good, bad),) = scores(trained / "first", GROUP)
    assert good > 0.7 and bad < 0.3


def test_training_goes_on_from_weights_and_leniency_shifts_the_odds(trained, tmp_path):
    def odds(name, **settings):
        start = str(trained / "first/critic.safetensors")
        train_critic(trained / "judged", tmp_path / name, start=start, epochs=1, **settings)
        return scores(tmp_path / name, GROUP)[0].logit()

    good, bad = further = odds("further")
    assert good > 0.8 and bad < -0.8
    assert (odds("lenient", leniency=1.5) - further).tolist() == pytest.approx([1.5, 1.5], abs=0.01)


def sources(count, held):
    texts = (Example(f"We left at {i}.", "", 0) for i in range(10_000))
    return [x.source for x in texts if verifier.is_held_out(x) == held][:count]


def test_held_out_sources_are_never_trained_on_and_calibrate_the_scores(
    tiny_deberta, tmp_path, monkeypatch
):
    """Training says that one text is always sound and one never. Held out, it is 3 in 4 and 1."""
    trained_on, held, seen, fit = sources(160, False), sources(80, True), [], verifier._steps
    judged = [Example(x, text, 1 - bad) for x in trained_on for bad, text in enumerate(GROUP[1])]
    for i, source in enumerate(held):
        judged += [
            Example(source, text, int((i % 4 > 0) != bad)) for bad, text in enumerate(GROUP[1])
        ]

    def watched(network, optimizer, batches, first):
        seen.extend(example for batch in batches for example in batch)
        return fit(network, optimizer, batches, first)

    monkeypatch.setattr(verifier, "_steps", watched)
    mixed_in = [([Example(x, "Early we went.", 1) for x in trained_on + held], 0.1)]
    verifier.train_verifier(judged, mixed_in, BaseModel(str(tiny_deberta)), tmp_path, epochs=2)
    assert {example.source for example in seen} == set(trained_on) and len(seen) == 2 * (320 + 32)
    calibrated = scores(tmp_path, *((source, GROUP[1]) for source in held))
    assert calibrated.mean(0).tolist() == pytest.approx([0.75, 0.25], abs=0.05)


def test_with_too_few_to_calibrate_on_nothing_is_held_out(tiny_deberta, tmp_path, monkeypatch):
    judged, seen, lines = [Example(x, "We left.", 1) for x in sources(3, True)], [], []
    monkeypatch.setattr(verifier, "_steps", lambda _, __, batches, ___: seen.extend(*batches) or [])
    base = BaseModel(str(tiny_deberta))
    verifier.train_verifier(judged, [], base, tmp_path, epochs=1, log=lines.append)
    assert sorted(seen) == sorted(judged) and "not calibrated" in lines[-2]


def test_a_stopped_run_ends_with_the_same_weights(trained, tmp_path, monkeypatch, capsys):
    def train(name, **settings):
        start = str(trained / "first/critic.safetensors")
        train_critic(trained / "judged", tmp_path / name, start=start, epochs=6, **settings)
        return (tmp_path / name / "critic.safetensors").read_bytes()

    saves = iter(range(3))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(checkpoints.os, "fsync", lambda file: next(saves))
        train("parts", save_every=0)
    train("parts", seed=1)
    assert "Keeping" in capsys.readouterr().out
    assert train("parts") == train("whole") and "Going on after step 3" in capsys.readouterr().out
    assert [path.name for path in (tmp_path / "parts").iterdir()] == ["critic.safetensors"]
