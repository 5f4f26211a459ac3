import os
import subprocess
import sys

import pytest
import torch

from spacy_paraphrase.runtime import linear as layers


def drawn():
    draw = torch.Generator().manual_seed(0)
    return (torch.randn(size, generator=draw) for size in [(96, 64), 96, (70, 64)])


@pytest.mark.parametrize(("int8", "error"), [(True, 0.025), (False, 1e-6)])
def test_a_layer_is_close_to_torchs(int8, error):
    weight, bias, rows = drawn()
    wanted, found = rows @ weight.T + bias, layers.linear(weight, bias, int8)(rows.view(7, 10, 64))
    assert found.shape == (7, 10, 96)
    assert (found.flatten(0, 1) - wanted).std() < error * wanted.std()


@pytest.mark.parametrize("limit", [63, None])
def test_a_row_does_not_depend_on_the_others(monkeypatch, limit):
    if limit:
        monkeypatch.setattr(layers, "weight_limit", lambda: limit)
    weight, bias, rows = drawn()
    layer = layers.linear(weight, bias, int8=True)
    rows[0], rows[1] = 1000 * rows[0], 0
    assert torch.equal(layer(rows), torch.cat([layer(row[None]) for row in rows]))
    assert torch.equal(layer(rows)[1], bias)


def test_threads_share_a_large_products_rows_and_change_no_result(monkeypatch):
    weight, bias, rows = drawn()
    layer, sizes = layers.linear(weight, bias, int8=True), []
    alone, multiply = layer(rows), layer._multiply
    monkeypatch.setattr(layers, "_WORK_A_THREAD", 1)
    layer._multiply = lambda part: (sizes.append(len(part)), multiply(part))[1]
    with layers.spread_over(3):
        assert torch.equal(layer(rows), alone)
    layer(rows)
    assert sorted(sizes) == [23, 23, 24, 70]


def test_the_largest_products_do_not_saturate():
    layer = layers.linear(torch.ones(16, 256), None, int8=True)
    assert layer(torch.ones(3, 256)) == pytest.approx(torch.full((3, 16), 256.0), rel=1e-5)


def test_a_layer_keeps_its_weights_when_the_callers_change():
    weight, _, rows = drawn()
    rounded = layers.quantise(weight)
    layer = layers.CpuLinear(rounded)
    before = layer(rows)
    rounded.integers.zero_()
    assert torch.equal(layer(rows), before)


def test_onnx_runtime_starts_without_telemetry(tmp_path):
    """With telemetry, it stores an identifier for the machine and a queue of events."""
    program = "from spacy_paraphrase.runtime import linear; linear.weight_limit()"
    variables = {
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
        "ORT_DISABLE_TELEMETRY": "0",
    }
    subprocess.run([sys.executable, "-c", program], env=os.environ | variables, check=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
