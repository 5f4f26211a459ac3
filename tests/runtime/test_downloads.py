"""The real hub client, against a server of the test's own."""

import hashlib
import os
import shlex
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from huggingface_hub.utils import _http

from spacy_paraphrase import ModelUnavailableError
from spacy_paraphrase.runtime.hub import BaseModel, quiet_loading

COMMIT = "1" * 40
MODEL = BaseModel("someone/tiny", COMMIT)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        status, code = hub.refusal or ((200, "") if name in hub.files else (404, "EntryNotFound"))
        body = hub.files[name] if status == 200 else b""
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", hub.commit)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET" and status == 200:
            hub.sent.append(name)
            self.wfile.write(body)

    do_GET = do_HEAD

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path, tiny_bert):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files = {path.name: path.read_bytes() for path in tiny_bert.iterdir()}
    server.refusal, server.sent, server.commit = None, [], COMMIT
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(_http.time, "sleep", lambda seconds: None)  # between its tries
    monkeypatch.setenv("HF_ENDPOINT", address)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_only_the_needed_files_are_fetched_and_only_once(hub):
    hub.files |= {"pytorch_model.bin": b"large", "tf_model.h5": b"large"}
    MODEL.load("AutoModel")
    MODEL.load("AutoModel")
    assert hub.sent == ["config.json", "model.safetensors"]


def test_a_first_download_shows_its_size_and_progress(hub, capsys):
    hub.files["model.safetensors"] = bytes(12_000_000)
    with quiet_loading():
        MODEL.file("model.safetensors")
    shown = capsys.readouterr().err
    assert "downloading model.safetensors (12.0MB) of someone/tiny" in shown and "100%" in shown
    MODEL.file("model.safetensors")
    assert capsys.readouterr().err == ""


def test_files_come_from_one_commit_though_the_branch_has_moved(hub):
    BaseModel(MODEL.name).file("config.json")
    hub.commit = "2" * 40
    folder = BaseModel(MODEL.name).fetch(["config.json", "tokenizer.json"])
    assert sorted(path.name for path in folder.iterdir()) == ["config.json", "tokenizer.json"]


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
def test_the_remedy_for_a_damaged_download_works(hub, file):
    def use():
        return MODEL.load("AutoModel").config.hidden_size, MODEL.tokenizer().get_vocab_size()

    whole = use()
    MODEL.file(file).resolve().write_bytes(hub.files[file][:100])
    with pytest.raises(ModelUnavailableError, match=f"{file}' is damaged") as caught:
        use()
    program, *arguments = shlex.split(str(caught.value).partition("run: ")[2])
    settings = {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": constants.HF_HUB_CACHE}
    settings |= {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    command = [sys.executable, "-m", f"huggingface_hub.cli.{program}", *arguments]
    subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)
    assert use() == whole


@pytest.mark.parametrize(
    ("status", "code", "message"),
    [
        (429, "", "rate limit is reached. Wait"),
        (403, "GatedRepo", "gated. Accept its terms"),
        (404, "RevisionNotFound", f"no revision '{COMMIT}'. Set `revision`"),
        (404, "RepoNotFound", "no such model.*Check the name"),
        (404, "EntryNotFound", "has no config.json. Name a model"),
        (403, "", r"refuses \(HTTP 403\). Check HF_TOKEN"),
        (503, "", r"fault \(HTTP 503\). Try again"),
    ],
)
def test_a_refusal_gives_its_cause(hub, status, code, message):
    hub.refusal = status, code
    with pytest.raises(ModelUnavailableError, match=message):
        MODEL.config()


def test_faults_on_this_side_are_told_apart(hub, monkeypatch, tmp_path):
    with pytest.raises(ModelUnavailableError, match="neither a folder nor a model's name"):
        BaseModel("models/on/disk").config()
    (tmp_path / "hub").write_text("in the way")
    with pytest.raises(ModelUnavailableError, match="cannot be written.*HF_HOME"):
        MODEL.config()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelUnavailableError, match="HF_HUB_OFFLINE is set"):
        MODEL.config()
