"""Training through `spacy-paraphrase train`: checkpoints, fine-tuning, and absent data."""

import re
import shutil
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_paraphrase import SettingError, WeightsError
from spacy_paraphrase.runtime.weights import load_weights
from spacy_paraphrase.training import checkpoints, runs
from spacy_paraphrase.training.corpora.mix import Mix
from spacy_paraphrase.training.corpora.prepared import write_absence
from spacy_paraphrase.training.prepare.amr import prepare_amr
from spacy_paraphrase.training.prepare.paraphrases import prepare

ROOT = Path(__file__).parents[2]
CONFIGS, MIX = ROOT / "configs", Mix.read(ROOT / "configs/mix.yml")
GROUPS = list(srsly.read_jsonl(ROOT / "corpus/sample/sample.groups.jsonl"))[:8]
NEW_WORDS = [("zorble", "quux-01"), ("frimp", "blort-02")]


@pytest.fixture(scope="module")
def corpus(parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    lines = ["text1\ttext2", *("\t".join(group["texts"][:2]) for group in GROUPS)]
    (folder / "my [pairs].tsv").write_text("\n".join(lines))
    prepare(folder / "my [pairs].tsv", folder / "out", MIX, parser, cache=folder / "cache")
    return folder / "out"


def paths(corpus):
    return {f"paths.{name}": str(corpus / f"{name}.spacy") for name in ("train", "dev")}


def train_sow(corpus, output, **settings):
    lines, small = [], {"training.batcher.size": 4, "training.eval_frequency": 3}
    runs.train(CONFIGS / "sow.cfg", output, paths(corpus) | small, log=lines.append, **settings)
    return "\n".join(lines)


def checksum(folder):
    return spacy.load(folder).get_pipe("reorder_sow").network.weights().checksum()


def interrupt(corpus, output, monkeypatch, steps, error=KeyboardInterrupt):
    """The run ends while it writes the checkpoint after `steps`."""
    calls = iter(range(1, 1000))

    def fsync(file):
        if next(calls) > steps:
            raise error

    with monkeypatch.context() as patch:
        patch.setattr(checkpoints.os, "fsync", fsync)
        train_sow(corpus, output, start="nothing", save_every=0)


def test_a_run_that_is_stopped_twice_ends_with_the_same_weights(corpus, tmp_path, monkeypatch):
    train_sow(corpus, tmp_path / "whole", start="nothing")
    with pytest.raises(KeyboardInterrupt):
        interrupt(corpus, tmp_path / "parts", monkeypatch, 2)
    with pytest.raises(WeightsError, match="No space left.*run the same command again"):
        interrupt(corpus, tmp_path / "parts", monkeypatch, 5, OSError(28, "No space left"))
    assert "Going on after step 7" in train_sow(corpus, tmp_path / "parts", start="nothing")
    assert checksum(tmp_path / "parts/model-last") == checksum(tmp_path / "whole/model-last")
    assert not list((tmp_path / "parts").glob("checkpoint*"))


def test_the_table_has_whole_headings_and_ends_with_the_last_steps_scores(corpus, tmp_path):
    lines = train_sow(corpus, tmp_path, start="shipped").splitlines()
    heading, *rows = (re.split(r"\s\s+", line.strip()) for line in lines[2:-1])
    assert heading == ["step", "done", "time", "training loss", "|", "order tau", "order recall"]
    steps = 2 * -(-srsly.read_json(corpus / "meta.json")["train"] // 4)
    assert [int(row[0]) for row in rows] == sorted({*range(1, steps, 3), steps})
    assert rows[-1][1] == "100%" and {len(row) for row in rows} == {len(heading)}
    assert all(0 < float(row[3]) < 10 for row in rows)


def test_a_logger_that_the_config_names_replaces_the_table(corpus, tmp_path, capsys):
    logger = '\n[training.logger]\n@loggers = "spacy.ConsoleLogger.v1"\n'
    (tmp_path / "own.cfg").write_text((CONFIGS / "sow.cfg").read_text() + logger)
    runs.train(tmp_path / "own.cfg", tmp_path, paths(corpus))
    printed = capsys.readouterr().out
    assert "ORDER_TAU" in printed and "training loss" not in printed


def test_the_small_size_is_fine_tuned_on_its_own_base(corpus):
    config = runs.configure(CONFIGS / "reap.cfg", paths(corpus), start="auto", small=True)
    settings = config["components"]["reap_paraphraser"]
    assert (settings["size"], settings["pretrained"]) == ("small", "default")
    assert settings["model"]["base"] == "google/flan-t5-base" and "small" not in config
    with pytest.raises(SettingError, match=r"no section \[small\]"):
        runs.configure(CONFIGS / "sow.cfg", paths(corpus), start="auto", small=True)


def test_no_run_destroys_what_another_left(corpus, tmp_path, monkeypatch):
    train_sow(corpus, tmp_path, start="shipped")
    first = checksum(tmp_path / "model-last")
    with pytest.raises(KeyboardInterrupt):
        interrupt(corpus, tmp_path, monkeypatch, 1)
    assert checksum(tmp_path / "model-last") == first
    (saved,) = tmp_path.glob("checkpoint-*.safetensors")
    assert f"Keeping {saved}" in train_sow(corpus, tmp_path, start="shipped")
    assert checksum(tmp_path / "model-previous") == first

    saved.write_bytes(saved.read_bytes()[:-9])
    with pytest.raises(WeightsError, match="damaged.*To start again, delete it"):
        train_sow(corpus, tmp_path, start="nothing")
    assert saved.exists()


def test_a_single_file_fine_tunes_the_shipped_weights(corpus, tmp_path):
    assert "from the shipped weights" in train_sow(corpus, tmp_path)
    shipped, tuned = (load_weights(x, "sow") for x in ("default", tmp_path / "sow.safetensors"))
    assert tuned.settings == shipped.settings
    assert 0 < max(abs(tuned.tensors[k] - x).max() for k, x in shipped.tensors.items()) < 0.01


def test_another_base_model_is_trained_from_nothing(corpus):
    def component(base):
        config = runs.configure(CONFIGS / "reap.cfg", paths(corpus), start="auto", base=base)
        return config["components"]["reap_paraphraser"]

    assert component("google/flan-t5-large")["pretrained"] == "default"
    other = component("google/flan-t5-small")
    assert (other["pretrained"], other["model"]["base"]) == (None, "google/flan-t5-small")


@pytest.mark.parametrize("name", ["sow", "reap", "writer", "reap-paper", "amr", "encoder"])
def test_a_gpu_gets_larger_batches_and_a_schedule_to_match(corpus, name):
    on_cpu, on_gpu = (
        runs.configure(CONFIGS / f"{name}.cfg", paths(corpus), start="auto", on_gpu=on)
        for on in (False, True)
    )
    training = on_gpu.interpolate()["training"]
    assert training["batcher"]["size"] > on_cpu["training"]["batcher"]["size"]
    assert training["optimizer"]["learn_rate"]["batch_size"] == training["batcher"]["size"]


def test_the_shipped_parser_learns_new_concepts_from_a_penman_file(parser, tmp_path):
    graphs = [
        f"# ::snt The {noun} will {verb}.\n(v / {frame} :ARG0 (n / {noun}))\n"
        for noun in ("cook", "pilot", "dog", "girl", "horse", "king")
        for verb, frame in NEW_WORDS
    ]
    (tmp_path / "own.penman").write_text("\n".join(graphs))
    prepare_amr(tmp_path / "own.penman", tmp_path, MIX, parser)
    runs.train(CONFIGS / "amr.cfg", tmp_path, paths(tmp_path) | {"training.batcher.size": 4})
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("amr_parser", config={"pretrained": str(tmp_path / "amr.safetensors")})
    assert "quux-01" in nlp("The cat will zorble.")._.amr
    assert "want-01" in nlp("The boy wants to go.")._.amr


def test_data_for_other_components_sets_an_older_model_aside(corpus, tmp_path):
    copy = shutil.copytree(corpus, tmp_path / "corpus")
    train_sow(copy, tmp_path)
    write_absence(copy, "'a.amr' holds no paraphrases")
    assert "'a.amr' holds no paraphrases" in train_sow(copy, tmp_path)
    assert (tmp_path / "model-previous").is_dir() and not (tmp_path / "model-last").exists()


@pytest.mark.parametrize(
    ("config", "overrides", "start", "message"),
    [
        ("none.cfg", {}, "auto", "There is no config"),
        ("sow.cfg", {}, "scratch", "Give one of auto, shipped, nothing"),
        ("sow.cfg", {"nosuch.key": 1}, "auto", "Correct .* or its overrides"),
    ],
)
def test_wrong_settings_are_refused(tmp_path, config, overrides, start, message):
    with pytest.raises(SettingError, match=message):
        runs.train(CONFIGS / config, tmp_path, overrides, start=start)


def test_cached_alignments_give_the_same_corpus_and_survive_damage(corpus, parser, tmp_path):
    def again():
        lines, folder = [], corpus.parent
        data, cache = folder / "my [pairs].tsv", folder / "cache"
        prepare(data, tmp_path, MIX, parser, cache=cache, log=lines.append)
        assert (tmp_path / "train.spacy").read_bytes() == (corpus / "train.spacy").read_bytes()
        return "\n".join(lines)

    assert "alignments came from" in again()
    for entry in (corpus.parent / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:20])
    assert "alignments came from" not in again()
