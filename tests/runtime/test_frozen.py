"""Frozen linear layers in int8, through which an adapter is trained."""

import copy

import torch
from transformers import T5Config, T5ForConditionalGeneration

from spacy_paraphrase.runtime.adapters import add_adapter
from spacy_paraphrase.runtime.frozen import Int8Linear, store_frozen_as_int8


def adapted_t5(width):
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=300, d_model=width, d_kv=width // 4, d_ff=width, num_heads=4, num_layers=1
    )
    return add_adapter(T5ForConditionalGeneration(config), 4, ["q", "wo"]).eval()


def loss_and_gradient(model):
    ids = torch.arange(2, 26).view(2, 12)
    loss = model(input_ids=ids, decoder_input_ids=ids, labels=ids.flip(1)).loss
    loss.backward()
    return loss.item(), torch.cat([p.grad.flatten() for p in model.parameters() if p.requires_grad])


def test_int8_layers_give_nearly_the_same_loss_and_gradient_to_the_same_parameters():
    exact = adapted_t5(512)
    rounded = copy.deepcopy(exact)
    store_frozen_as_int8(rounded.get_base_model())
    assert sum(isinstance(module, Int8Linear) for module in rounded.modules()) == 16
    assert type(rounded.lm_head) is torch.nn.Linear
    (loss, gradient), (near_loss, near_gradient) = map(loss_and_gradient, (exact, rounded))
    assert abs(near_loss / loss - 1) < 0.01
    assert torch.cosine_similarity(gradient, near_gradient, 0) > 0.98


def test_narrow_layers_stay_exact():
    model = adapted_t5(384)
    store_frozen_as_int8(model)
    assert not any(isinstance(module, Int8Linear) for module in model.modules())
