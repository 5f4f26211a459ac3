import json

import numpy as np
import pytest
from safetensors import safe_open

from spacy_paraphrase import WeightsError
from spacy_paraphrase.runtime.weights import SHIPPED_FOLDER, Weights, load_weights

WEIGHTS = Weights("sow", {"a": np.arange(6, dtype="f").reshape(2, 3)}, {"width": 3})
DATA = WEIGHTS.to_bytes()


def test_weights_survive_their_format():
    restored = Weights.from_bytes(DATA, "sow")
    assert restored.settings == {"width": 3}
    np.testing.assert_array_equal(restored.tensors["a"], WEIGHTS.tensors["a"])


@pytest.mark.parametrize(
    "data", [b"", b"not weights", DATA[:-1], DATA[:-1] + b"\1", DATA.replace(b": 3}", b": 4}")]
)
def test_damage_is_noticed(tmp_path, data):
    (tmp_path / "w").write_bytes(data)
    with pytest.raises(WeightsError, match="damaged.*Restore the file"):
        load_weights(str(tmp_path / "w"), "sow")


def test_the_other_models_weights_are_refused():
    with pytest.raises(WeightsError, match="for SOW. Name a REAP weight file"):
        Weights.from_bytes(DATA, "reap")


def test_a_later_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Weights, "version", 99)
        data = WEIGHTS.to_bytes()
    with pytest.raises(WeightsError, match="format 99.*--upgrade"):
        Weights.from_bytes(data, "sow")


def test_tuned_weights_hold_only_their_changes_and_need_their_base(tmp_path):
    base = Weights("amr", {"low": np.zeros(3), "top": np.zeros(2)})
    tuned = Weights("amr", base.tensors | {"top": np.ones(2)}, {"corrected": True})
    path, changes = tmp_path / "amr.safetensors", tuned.over(base)
    assert (list(changes.tensors), changes.version) == (["top"], 2)
    path.write_bytes(changes.to_bytes())
    with pytest.raises(WeightsError, match="Keep it beside the 'amr-base.safetensors'"):
        load_weights(str(path), "amr")
    (tmp_path / "amr-base.safetensors").write_bytes(tuned.to_bytes())
    with pytest.raises(WeightsError, match="other weights than were tuned"):
        load_weights(str(path), "amr")
    (tmp_path / "amr-base.safetensors").write_bytes(base.to_bytes())
    assert load_weights(str(path), "amr").checksum() == tuned.checksum()


def test_weights_that_share_nothing_with_a_base_stay_whole():
    unrelated = Weights("sow", {"a": np.ones((2, 3), "f")})
    assert unrelated.over(WEIGHTS) is unrelated


def test_a_missing_file_names_the_setting(tmp_path):
    with pytest.raises(WeightsError, match="Set `pretrained`"):
        load_weights(str(tmp_path / "none"), "sow")


@pytest.mark.parametrize(
    ("kind", "megabytes"), [("sow", 12), ("reap", 30), ("critic", 10), ("amr", 30)]
)
def test_shipped_weights_are_small_and_half_precision(kind, megabytes):
    assert (SHIPPED_FOLDER / f"{kind}.safetensors").stat().st_size < megabytes * 1e6
    assert {t.dtype.name for t in load_weights("default", kind).tensors.values()} == {"float16"}


def test_the_shipped_weights_leave_the_wheel_under_its_limit():
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.glob("*.safetensors")) <= 95e6


def stored_version(path):
    with safe_open(path, "np") as file:
        return json.loads(file.metadata()["spacy_paraphrase"])["version"]


@pytest.mark.parametrize(
    ("kind", "settings", "version"),
    [
        ("sow", {"width": 3}, 1),
        ("reap", {"rank": 2, "base": {"name": "a", "digest": "b"}}, 1),
        ("reap", {"rank": 2, "kinds": True}, 2),
        ("critic", {"rank": 2, "reads_edits": True}, 1),
        ("critic", {"rank": 2, "base": {"name": "a"}, "calibration": [1, 0]}, 2),
    ],
)
def test_only_what_release_0_1_0_would_misread_has_format_2(tmp_path, kind, settings, version):
    (tmp_path / "w").write_bytes(Weights(kind, WEIGHTS.tensors, settings).to_bytes())
    assert stored_version(tmp_path / "w") == version
    assert load_weights(str(tmp_path / "w"), kind).settings == settings


@pytest.mark.parametrize("kind", ["reap", "critic", "amr"])
def test_release_0_1_0_refuses_the_shipped_weights_that_it_would_misread(kind):
    assert stored_version(SHIPPED_FOLDER / f"{kind}.safetensors") == 2
