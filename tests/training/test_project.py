"""`spacy project run all` on the sample with tiny models, from conversion to the loaded package."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
import torch
from spacy.util import load_config
from weasel.cli import run

from spacy_paraphrase import DataError, WeightsError
from spacy_paraphrase.cli import app
from spacy_paraphrase.runtime import devices
from spacy_paraphrase.training.corpora.prepared import create_reader
from spacy_paraphrase.training.packaging.promotion import check_size

ROOT = Path(__file__).parents[2]
COMPONENTS = ["reorder_sow", "reap_paraphraser", "amr_parser", "amr_paraphrase_detector"]
USE = """
import spacy, sys
nlp = spacy.load("en_tiny")
doc = nlp("The ferry left because the wind had dropped.")
assert doc._.reorderings and doc._.amr and doc._.paraphrase_status.requested == 5
assert 0 < doc._.paraphrase_score("The wind had dropped, so the ferry left.") < 1
print(*(nlp.get_pipe(name).network.weights().checksum() for name in sys.argv[1:]))
"""


def run_project(folder, workflow, **variables):
    """The commands that were not skipped. They run in this process, which saves their imports."""
    ran = []

    def in_process(command, capture):
        assert command[:3] == [sys.executable, "-m", "spacy_paraphrase"]
        ran.append(shlex.join(command[3:]))
        app(command[3:], standalone_mode=False)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "run_command", in_process)
        run.project_run(folder, workflow, overrides={f"vars.{k}": x for k, x in variables.items()})
    return ran


def programs(ran):
    return [command.split()[0] for command in ran]


def copy_project(folder):
    for name in ("configs", "corpus/sample"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("corpus/written", "corpus/contrasts", "corpus/pairs", "corpus/rewrites/part-1"):
        (folder / name).mkdir(parents=True)
        for path in (ROOT / name).glob("*.jsonl"):  # their starts take every step, in less time
            lines = path.read_bytes().splitlines(keepends=True)
            (folder / name / path.name).write_bytes(b"".join(lines[:8]))
    (folder / "benchmarks").symlink_to(ROOT / "benchmarks")
    shutil.copy(ROOT / "project.yml", folder)
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_t5, tiny_bert, tiny_deberta, tiny_checks):
    folder = copy_project(tmp_path_factory.mktemp("a project"))
    detector = {"components.amr_paraphrase_detector.model.base": str(tiny_deberta)}
    changes = {
        "sow": {"training.max_epochs": 1, "corpora.train.limit": 16, "corpora.dev.limit": 2},
        "reap": {"corpora.train.limit": 24, "corpora.dev.limit": 1},
        "amr": {"components.amr_parser.model.base": str(tiny_bert), "training.max_epochs": 3},
        "encoder": detector | {"corpora.train.limit": 32, "corpora.dev.limit": 2},
        "detector": detector | {"corpora.train.limit": 48, "corpora.dev.limit": 2},
    }
    for name, overrides in changes.items():
        path = folder / f"configs/{name}.cfg"
        load_config(path, overrides).to_disk(path, interpolate=False)
    (folder / "training/critic").mkdir(parents=True)  # `all` does not train one.
    shutil.copy(tiny_checks["critic"], folder / "training/critic")
    variables = {"base": str(tiny_t5), "size": 1, "name": "tiny"}
    return folder, variables, run_project(folder, "all", **variables)


def test_the_package_holds_what_was_trained_and_loads_elsewhere(project, tmp_path):
    folder = project[0]
    (wheel,) = (folder / "packages").glob("*.whl")
    install = ["install", "--quiet", "--no-deps", "--no-index", "--target", tmp_path, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    used = subprocess.run(
        [sys.executable, "-c", USE, *COMPONENTS[:3]], cwd=tmp_path, capture_output=True, text=True
    )
    assert used.returncode == 0, used.stderr
    trained = (spacy.load(folder / f"training/{x}/model-last") for x in ("sow", "reap", "amr"))
    assert used.stdout.split() == [x.pipeline[0][1].network.weights().checksum() for x in trained]


def test_the_evaluation_is_written_as_json_and_as_a_table(project):
    report = srsly.read_json(project[0] / "metrics/evaluation.json")
    assert {"generation", "parser", "detector"} <= report.keys()
    assert "self-WER" in (project[0] / "metrics/evaluation.md").read_text()


def test_only_steps_whose_inputs_changed_run_again(project):
    folder, variables, first = project
    assert len(first) >= 15 and programs(run_project(folder, "all", **variables)) == ["survey"]
    with (folder / "configs/sow.cfg").open("a") as config:
        config.write("\n# A change.\n")
    ran = run_project(folder, "train", **variables)
    assert [command.split()[:2] for command in ran[1:3]] == [
        ["train", "configs/sow.cfg"],
        ["assemble", "training"],
    ]
    assert programs(ran[3:]) in ([], ["report"])


def test_a_run_from_nothing_ends_with_each_parts_scores(project):
    parts = srsly.read_json(project[0] / "metrics/report.json")["parts"]
    assert list(parts) == COMPONENTS and all(part["rows"] for part in parts.values())
    for measure in (own for part in parts.values() for own in part["measures"].values()):
        assert measure["before"] is None and measure["change"] is None
    sample = "".join(path.read_text() for path in (ROOT / "corpus/sample").iterdir())
    assert all(row["text"].split(" / ")[0] in sample for row in parts[COMPONENTS[3]]["rows"])


def test_fine_tuning_starts_no_idle_step_and_ends_with_the_before_and_after(
    taught, tiny_checks, tmp_path, capsys
):
    folder, reap = copy_project(tmp_path), "components.reap_paraphraser"
    tiny = {
        f"{reap}.model.base": taught["model"]["base"],
        f"{reap}.min_quality": 0.0,
        f"{reap}.min_meaning": 0.0,
        f"{reap}.entailment_model": tiny_checks["entailment_model"],
    }
    config = load_config(folder / "configs/reap.cfg", tiny)
    config["fine_tuning"][f"{reap}.pretrained"] = taught["pretrained"]
    config["fine_tuning"]["training.optimizer.learn_rate.peak"] = 0.01
    config.to_disk(folder / "configs/reap.cfg", interpolate=False)
    groups = list(srsly.read_jsonl(ROOT / "corpus/sample/sample.groups.jsonl"))[:20]
    srsly.write_jsonl(folder / "my pairs.jsonl", [{"texts": x["texts"][:2]} for x in groups])
    for earlier in ("my models/amr/model-last", "my models/critic"):
        (folder / earlier).mkdir(parents=True)
    shutil.copy(tiny_checks["critic"], folder / "my models/critic")

    ran = run_project(folder, "train", data="my pairs.jsonl", output="my models")
    assert programs(ran) == ["survey", "prepare", "train", "train", "assemble", "report"]
    assert [path.name for path in (folder / "my models/amr").iterdir()] == ["model-previous"]
    parts = srsly.read_json(folder / "metrics/report.json")["parts"]
    assert list(parts) == COMPONENTS[:2]
    loss, rows = parts[COMPONENTS[1]]["measures"]["loss a token"], parts[COMPONENTS[1]]["rows"]
    assert loss["after"] < 0.9 * loss["before"] and loss["change"] == "too few rows to tell"
    assert rows and all(
        {x["text"], x["wanted"]} <= {t for g in groups for t in g["texts"]} for x in rows
    )
    printed = capsys.readouterr().out
    assert "holds no AMR graphs, so these steps will be skipped: prepare-amr, train-amr." in printed
    assert f"  {rows[0]['text']}\n" in printed and "too small to tell" in printed.splitlines()[-2]

    ran = run_project(folder, "prepare-amr", data="corpus/sample/sample.amr")
    assert (
        programs(ran) == ["prepare-amr"] and (folder / "corpus/prepared-amr/train.spacy").exists()
    )


def test_reproducing_stops_at_once_without_the_public_corpora(tmp_path, capsys):
    with pytest.raises(SystemExit):
        run_project(copy_project(tmp_path), "reproduce")
    assert "'require-inputs'" in capsys.readouterr().out and not (tmp_path / "training").exists()


def test_promotion_copies_a_weight_file_and_can_rename_a_pipelines(project, tmp_path):
    folder, variables, _ = project
    shutil.copytree(folder / "training/reap", tmp_path / "reap-small")
    run_project(folder, "promote-small-writer", output=str(tmp_path), weights=str(tmp_path / "new"))
    run_project(folder, "promote-critic", weights=str(tmp_path / "new"))
    for name, part in {"reap-small": "reap", "critic": "critic"}.items():
        trained = folder / f"training/{part}/{part}.safetensors"
        assert (tmp_path / f"new/{name}.safetensors").read_bytes() == trained.read_bytes()


def update(folder, name):
    """A step of the assembled component, on a few examples from its corpus."""
    nlp = spacy.load(folder / "training/assembled")
    corpus = dict(zip(COMPONENTS, ["", "", "-amr", "-pairs"], strict=True))[name]
    examples = list(create_reader(folder / f"corpus/prepared{corpus}/train.spacy", 8)(nlp))
    pipe = nlp.get_pipe(name)
    pipe.network.ready()
    return pipe, lambda: pipe.update(examples, sgd=nlp.create_optimizer())[name]


@pytest.mark.parametrize("name", COMPONENTS)
def test_training_makes_no_tensor_away_from_the_network(project, name):
    """One that is made on the default device cannot meet the weights, here or on a GPU."""
    pipe, step = update(project[0], name)
    with torch.device("meta"):
        assert step() > 0


@pytest.mark.skipif(devices.gpu_fault(0) is not None, reason="no usable GPU")
def test_the_whole_workflow_runs_on_a_gpu(project, tmp_path):
    folder = copy_project(tmp_path)
    shutil.copytree(project[0] / "configs", folder / "configs", dirs_exist_ok=True)
    try:
        run_project(folder, "all", **project[1], gpu=0)
        pipe, step = update(folder, "reap_paraphraser")
        assert pipe.network.device.type != "cpu" and step() > 0
    finally:
        spacy.require_cpu()


def test_a_file_of_graphs_prepares_nothing_for_the_other_components(tmp_path):
    run_project(copy_project(tmp_path), "convert", data="corpus/sample/sample.amr")
    prepared = {path.parent.name for path in tmp_path.glob("corpus/*/train.spacy")}
    assert prepared == {"prepared-amr"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text1,text2\nWe left.,\n", "own.csv', line 2 lacks a text"),
        ("text1,text2\nYes.,Sure.\n", "Too few pairs in 'own.csv' are usable"),
        ("text1,text2,label\nWe left.,We went.,1\n", "own.csv', line 2 have the label 0"),
    ],
)
def test_bad_data_stops_the_workflow(tmp_path, text, message):
    (copy_project(tmp_path) / "own.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        run_project(tmp_path, "train", data="own.csv")


def test_the_real_command_exits_with_the_error(tmp_path):
    (copy_project(tmp_path) / "own.csv").write_text("text1,label\nWe left.,1\n")
    command = [sys.executable, *"-m spacy project run train . --vars.data own.csv".split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "'own.csv' has no column 'text1' and 'text2'; it begins 'text1,label'" in done.stderr


def test_the_small_writer_never_replaces_the_large_one(tmp_path):
    for name in ("reap", "reap-small"):
        (tmp_path / f"{name}.safetensors").touch()
    nlp = spacy.blank("en")
    nlp.add_pipe("reap_paraphraser", config={"size": "small"})
    with pytest.raises(WeightsError, match="--name reap-small"):
        check_size(nlp, tmp_path, "")
    check_size(nlp, tmp_path, "reap-small")
