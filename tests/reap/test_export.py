import multiprocessing

import pytest

from spacy_paraphrase import ModelUnavailableError
from spacy_paraphrase.models.hub import BaseModel
from spacy_paraphrase.models.reap import ReapNetwork
from spacy_paraphrase.reap import export
from spacy_paraphrase.reap.export import CACHE_VARIABLE, exported

MESSAGE = "preparing the CTranslate2 model"


@pytest.fixture
def network(tiny_bart, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    network = ReapNetwork(BaseModel(str(tiny_bart)), 2)
    network.start({"rank": 2})
    return network


def test_the_export_is_made_once_and_announced(network, capsys):
    assert exported(network, "int8") == exported(network, "int8")
    assert capsys.readouterr().err.count(MESSAGE) == 1


def test_other_weights_get_another_export(network):
    first = exported(network, "int8")
    network.start({"rank": 2})
    assert exported(network, "int8") != first


def test_a_cut_off_export_is_made_again(network):
    model = exported(network, "int8") / "model.bin"
    whole = model.read_bytes()
    model.write_bytes(whole[:100])
    exported(network, "int8")
    assert model.read_bytes() == whole


def test_an_interrupted_export_is_never_used(network, monkeypatch):
    def interrupt(network, folder, quantisation):
        folder.mkdir()
        (folder / "model.bin").write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(export, "_convert", interrupt)
        exported(network, "int8")
    assert (exported(network, "int8") / "model.bin").stat().st_size > 1e6


def test_two_processes_share_one_export(network, capfd):
    context = multiprocessing.get_context("spawn")
    workers = [context.Process(target=exported, args=(network, "int8")) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(120)
    assert [worker.exitcode for worker in workers] == [0, 0]
    assert capfd.readouterr().err.count(MESSAGE) == 1


def test_an_unwritable_cache_names_the_variable(network, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(ModelUnavailableError, match=f"Set {CACHE_VARIABLE}"):
        exported(network, "int8")
