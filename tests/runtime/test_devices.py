import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import spacy
import torch
from thinc.api import require_cpu

from spacy_paraphrase import SettingError
from spacy_paraphrase.runtime import devices

TEXT = "Because it rained all day, we stayed at home."
needs_gpu = pytest.mark.skipif(devices.gpu_fault(0) is not None, reason="no usable GPU")


@pytest.mark.parametrize("gpu_id", [-2, 99])
def test_a_gpu_that_is_absent_is_refused(gpu_id):
    with pytest.raises(SettingError, match=f"GPU {gpu_id}.*To use the CPU, give -1"):
        devices.use_device(gpu_id)
    assert devices.current_device().type == "cpu"


@pytest.fixture
def machine(monkeypatch):
    """Fakes of torch and CuPy on a machine with two working GPUs."""
    fakes = MagicMock(**{"torch.version.cuda": "13.0", "compat.has_cupy": True})
    fakes.torch.backends.mps.is_available.return_value = False
    fakes.torch.cuda.device_count.return_value = 2
    for name in ("torch", "compat", "require_gpu"):
        monkeypatch.setattr(devices, name, getattr(fakes, name))
    monkeypatch.setattr(os, "environ", {})
    return fakes


@pytest.mark.parametrize(
    ("fault", "value", "message"),
    [
        ("torch.backends.cuda.is_built.return_value", False, "has no CUDA"),
        ("torch.cuda.device_count.return_value", 0, "nvidia-smi"),
        ("torch.cuda.device_count.return_value", 1, "number 0"),
        (
            "torch.ones.side_effect",
            RuntimeError("Too old\nMore"),
            r"CUDA 13.0.*\(Too old\). Update",
        ),
        ("compat.has_cupy", False, "needs a CuPy.*pip install cupy-cuda13x"),
        ("compat.cupy.ones.side_effect", OSError("No nvrtc"), "CuPy cannot.*No nvrtc.*cuda13x"),
    ],
)
def test_the_error_names_what_is_missing(machine, fault, value, message):
    machine.configure_mock(**{fault: value})
    with pytest.raises(SettingError, match=message):
        devices.use_device(1)
    machine.require_gpu.assert_not_called()


def test_a_working_gpu_is_chosen_and_fetches_no_kernels(machine):
    devices.use_device(1)
    machine.require_gpu.assert_called_once_with(1)
    assert os.environ["USE_HUB_KERNELS"] == "NO"


def test_float64_stays_off_a_macs_gpu():
    found = [devices.with_float64(torch.device(name)) for name in ("cpu", "cuda:1", "mps")]
    assert list(map(str, found)) == ["cpu", "cuda:1", "cpu"]


def test_the_gpu_checks_pass_and_say_whether_they_found_a_gpu():
    script = Path(__file__).parents[2] / "scripts/check_gpu.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    found = devices.gpu_fault(0) is None
    verdict = "passed on GPU 0" if found else "NO GPU WAS CHECKED"
    assert (done.returncode, verdict in done.stdout) == (0 if found else 2, True), done.stdout


def test_a_gpu_runs_one_large_batch_at_a_time():
    assert devices.batch_plan(torch.device("cpu"), 100, 4) == (100, 4)
    assert devices.batch_plan(torch.device("cuda"), 100, 4) == (1600, 1)


@needs_gpu
def test_inference_follows_prefer_gpu(detector):
    on_cpu = detector.compare(TEXT, "We stayed in, as it rained all day.").score
    try:
        assert spacy.prefer_gpu()
        nlp = spacy.load("en_core_web_sm")
        names = ["reorder_sow", "reap_paraphraser", "amr_parser", "amr_paraphrase_detector"]
        pipes = [nlp.add_pipe(name) for name in names]
        doc = nlp(TEXT)
        assert all(pipe.network.device.type != "cpu" for pipe in pipes)
        assert doc._.paraphrases and "rain-01" in doc._.amr
        score = doc._.paraphrase_score("We stayed in, as it rained all day.")
        assert score == pytest.approx(on_cpu, abs=0.05)
    finally:
        require_cpu()
