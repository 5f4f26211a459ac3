import shutil

import pytest
import torch

from spacy_paraphrase import ModelUnavailableError
from spacy_paraphrase.models.deberta import classify, freeze
from spacy_paraphrase.models.embedder import MINILM, TextEmbedder
from spacy_paraphrase.models.hub import BaseModel
from spacy_paraphrase.models.pair import PairNetwork


@pytest.mark.parametrize("length", [2, 40, 600])
@torch.no_grad()
def test_the_fast_pass_equals_transformers(tiny_deberta, length):
    model = BaseModel(str(tiny_deberta)).load("AutoModelForSequenceClassification").eval()
    ids = torch.randint(5, 5000, (3, length), generator=torch.Generator().manual_seed(0))
    real = torch.arange(length) < torch.tensor([[length], [length // 2], [1]])
    wanted = model(input_ids=ids, attention_mask=real.long()).logits
    assert torch.allclose(classify(model, (ids, real)), wanted, atol=1e-4)
    assert torch.allclose(classify(freeze(model), (ids, real)), wanted, atol=1e-4)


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
