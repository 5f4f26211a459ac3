import pytest
import torch
from transformers import BertModel

from spacy_paraphrase.amr.layers import Int8Bert


@torch.no_grad()
def test_states_are_near_those_of_float32_and_equal_in_any_batch(tiny_bert):
    bert = BertModel.from_pretrained(tiny_bert, attn_implementation="eager").eval()
    if not Int8Bert.suits(bert):
        pytest.skip("This processor has no fast int8.")
    int8, random = Int8Bert(bert), torch.Generator().manual_seed(0)
    inputs, bias = (torch.randn(size, generator=random) for size in [(2, 9, 32), (2, 2, 9, 9)])
    real = torch.arange(9) < torch.tensor([[9], [5]])
    short = inputs[1:, :5], bias[1:, :, :5, :5]
    alone = int8(*short, real[1:, :5])
    assert torch.equal(int8(inputs, bias, real)[1:, :5], alone)
    wanted = bert(inputs_embeds=short[0], attention_mask=short[1]).last_hidden_state
    torch.testing.assert_close(alone, wanted, atol=0.01, rtol=0)
