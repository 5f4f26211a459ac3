import shutil

import numpy as np
import pytest
import torch

from spacy_paraphrase import ModelUnavailableError
from spacy_paraphrase.detection.deberta import classify, load_deberta, trainable
from spacy_paraphrase.detection.encoder import PairNetwork
from spacy_paraphrase.runtime.embedder import MINILM, TextEmbedder
from spacy_paraphrase.runtime.hub import BaseModel


@pytest.mark.parametrize("length", [2, 40, 600])
@torch.no_grad()
def test_the_fast_pass_equals_transformers(tiny_deberta, length):
    model = BaseModel(str(tiny_deberta)).load("AutoModelForSequenceClassification").eval()
    ids = torch.randint(5, 5000, (3, length), generator=torch.Generator().manual_seed(0))
    real = torch.arange(length) < torch.tensor([[length], [length // 2], [1]])
    wanted = model(input_ids=ids, attention_mask=real.long()).logits
    assert torch.allclose(classify(trainable(model), (ids, real)), wanted, atol=1e-4)
    frozen = load_deberta(BaseModel(str(tiny_deberta)), None, False, torch.device("cpu"))
    assert torch.allclose(classify(frozen, (ids, real)), wanted, atol=1e-4)


PAIRS = [("We left early.", "We went home."), ("A much longer sentence, " * 4, "No."), ("a", "b")]


def test_a_copied_head_scores_alike_and_learns_apart(tiny_deberta):
    network = PairNetwork(BaseModel(str(tiny_deberta)), 4, MINILM)
    network.start({"rank": 4})
    before = network.log_odds(PAIRS)
    network.copy_head(2)
    assert network.weights().version == 2
    assert network.log_odds(PAIRS) == pytest.approx(before.repeat(2, 1), abs=0.1)
    network([(*PAIRS[0], [None, 1])]).sum().backward()
    strict, loose = network.layers.get_base_model().classifier.weight.grad.chunk(2)
    assert loose.any() and not strict.any()


def test_in_int8_no_output_depends_on_its_batch(tiny_deberta):
    network = PairNetwork(BaseModel(str(tiny_deberta)), 4, MINILM)
    network.start({"rank": 4, "heads": 2})
    texts = ["We left early.", "We went home.", "A much longer sentence than those."]
    for run, items in ((network.log_odds, PAIRS), (TextEmbedder(int8=True), texts)):
        assert run(items) == pytest.approx(np.concatenate([run([x]) for x in items]), abs=1e-5)


def test_another_kind_of_base_model_is_refused():
    with pytest.raises(ModelUnavailableError, match="not a DeBERTa v3"):
        PairNetwork(MINILM, 4, MINILM).start({"rank": 4})


def test_the_embedder_reads_a_long_text_to_its_end():
    start = "! " * 600
    first, second, short = TextEmbedder()([start + "cats", start + "taxes", "cats"])
    assert first @ second < 0.9999 and short @ short == pytest.approx(1)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_half_precision_base_model_runs_in_float32(tiny_deberta, tmp_path, dtype):
    folder = shutil.copytree(tiny_deberta, tmp_path / "half")
    model = BaseModel(str(tiny_deberta)).load("AutoModelForSequenceClassification")
    model.to(dtype).save_pretrained(folder)

    def odds(base):
        network = PairNetwork(BaseModel(str(base)), 4, MINILM)
        network.start({"rank": 4})
        return network.log_odds([("We left early.", "We went home.")])

    assert odds(folder) == pytest.approx(odds(tiny_deberta), abs=0.1)
