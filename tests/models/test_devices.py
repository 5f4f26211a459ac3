import pytest
import spacy
import torch
from thinc.api import require_cpu

from spacy_paraphrase import SettingError
from spacy_paraphrase.models import devices

TEXT = "Because it rained all day, we stayed at home."
needs_gpu = pytest.mark.skipif(devices.gpu_fault(0) is not None, reason="no usable GPU")


@pytest.mark.parametrize("gpu_id", [-2, 99])
def test_a_gpu_that_is_absent_is_refused(gpu_id):
    with pytest.raises(SettingError, match=f"GPU {gpu_id}.*To use the CPU, give -1"):
        devices.use_device(gpu_id)
    assert devices.current_device().type == "cpu"


@pytest.mark.parametrize(
    ("built", "count", "message"),
    [(False, 0, "has no CUDA"), (True, 0, "nvidia-smi"), (True, 1, "number 0"), (True, 2, "cupy")],
)
def test_the_error_names_what_is_missing(monkeypatch, built, count, message):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
    monkeypatch.setattr(devices.compat, "has_cupy_gpu", False)
    with pytest.raises(SettingError, match=message):
        devices.use_device(1)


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
