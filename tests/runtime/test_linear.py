import pytest
import torch

from spacy_paraphrase.models import quantised

pytestmark = pytest.mark.skipif(not quantised.int8_layer(), reason="needs an x86 processor")


def drawn():
    draw = torch.Generator().manual_seed(0)
    return (torch.randn(size, generator=draw) for size in [(96, 64), 96, (70, 64)])


@pytest.fixture(params=["best", "_Avx2", "_Packed"])
def parts(request):
    weight, bias, rows = drawn()
    kind = getattr(quantised, request.param, quantised.int8_layer())
    return kind(weight, bias), rows, rows @ weight.T + bias


def test_packing_the_weights_changes_no_result():
    weight, bias, rows = drawn()
    assert torch.equal(quantised._Packed(weight, bias)(rows), quantised._Avx2(weight, bias)(rows))


def test_it_is_close_to_float32(parts):
    layer, rows, wanted = parts
    assert (layer(rows) - wanted).std() < 0.02 * wanted.std()


def test_a_row_does_not_depend_on_the_others(parts):
    layer, rows, _ = parts
    rows[0], rows[1] = 1000 * rows[0], 0
    assert torch.equal(layer(rows), torch.cat([layer(row[None]) for row in rows]))
    assert torch.equal(layer(rows)[1], layer.bias)
