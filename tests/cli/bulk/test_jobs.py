"""Stopping and going on, with the real commands."""

import errno
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from spacy_paraphrase.cli.bulk import journal, task
from spacy_paraphrase.cli.bulk.workers import plan_workers

COMMAND = ["amr", "-i", "in.txt", "-o", "out.jsonl", "--batch-size", "2"]
TEXTS = [f"The baker sold {n} cakes." for n in range(2, 62)]
RESULTS = Path("out.jsonl.job/results")


@pytest.fixture
def expected(cli, warm):
    def plain(count):
        Path("in.txt").write_text("\n".join(TEXTS[:count]))
        return cli("amr", "-i", "in.txt", "--json", "--batch-size", 2)[1]

    return plain


def started(*options):
    """The command in a process of its own, once it has saved a batch."""
    command = [sys.executable, "-m", "spacy_paraphrase", *COMMAND, *options]
    # A shell's background jobs ignore SIGINT, and their children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed)
    while not (RESULTS.exists() and RESULTS.stat().st_size):
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.01)
    return process


def descendants(pid):
    """Each one's command line."""
    listed = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = [row for line in listed.splitlines() if "Z" not in (row := line.split(None, 3))[2]]
    commands = {pid: ""}
    for _ in range(4):
        commands |= {int(row[0]): row[3] for row in rows if int(row[1]) in commands}
    del commands[pid]
    return commands


@pytest.mark.parametrize(("stop", "workers"), [(signal.SIGINT, "1"), (signal.SIGKILL, "2")])
def test_a_stopped_job_goes_on_with_no_row_lost_or_doubled(cli, expected, stop, workers):
    whole = expected(60)
    process = started("--workers", workers)
    assert len(descendants(process.pid)) >= 2 or workers == "1"
    process.send_signal(stop)
    err = process.communicate(timeout=60)[1]  # which also waits for workers that share the pipe
    assert not Path("out.jsonl").exists() and "Traceback" not in err
    with RESULTS.open("ab") as file:
        file.write(b'0badc0de [{"amr": "(h / half')
    assert "Going on from" in cli(*COMMAND)[2]
    assert Path("out.jsonl").read_text() == whole and not RESULTS.parent.exists()


def test_ray_gives_the_plain_run_s_output_even_if_a_worker_is_killed(expected, monkeypatch):
    whole = expected(60)
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    process = started("--ray", "--workers", "2")
    running = descendants(process.pid)
    actors = [pid for pid, command in running.items() if command.startswith("ray::MapWorker")]
    os.kill(actors[0], signal.SIGKILL)
    err = process.communicate(timeout=300)[1]
    assert process.returncode == 0, err
    assert Path("out.jsonl").read_text() == whole
    servers = [command for command in running.values() if "--node-ip-address" in command]
    assert servers and all("--node-ip-address=127.0.0.1" in command for command in servers)
    assert not any("dashboard.py" in command for command in running.values())


def test_a_cluster_that_does_not_answer_is_an_error_at_once():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        command = [sys.executable, "-m", "spacy_paraphrase", "amr", "Go.", "--ray-address", address]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and f"Cannot reach Ray at '{address}'" in done.stderr


def fill_the_disk(cli, monkeypatch, writes, command=COMMAND):
    """Run the job on a disk that takes so many writes, and half of the next."""
    real, done = journal._write, []

    def write(path, data, mode="wb"):
        done.append(path)
        real(path, data if len(done) <= writes else data[: len(data) // 2], mode)
        if len(done) > writes:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(journal, "_write", write)
        assert "No space left on device). Make room" in cli(*command)[0]
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize("writes", range(5))
def test_a_full_disk_at_any_write_loses_nothing(cli, expected, monkeypatch, writes):
    whole = expected(6)
    fill_the_disk(cli, monkeypatch, writes)
    assert (f"Going on from {2 * writes - 2} " in cli(*COMMAND)[2]) == (writes > 1)
    assert Path("out.jsonl").read_text() == whole


def test_changed_input_or_settings_are_noticed(cli, expected, monkeypatch):
    expected(6)
    fill_the_disk(cli, monkeypatch, 2)
    assert "differs from this one in: pictures" in cli(*COMMAND, "--html", "a.html")[0]
    whole = expected(3)
    assert "differs from this one in: input" in cli(*COMMAND)[0] and RESULTS.stat().st_size
    assert cli(*COMMAND, "--restart")[0] == 0 and Path("out.jsonl").read_text() == whole


def test_a_later_release_goes_on_with_the_job(cli, expected, monkeypatch):
    whole = expected(6)
    fill_the_disk(cli, monkeypatch, 2)
    monkeypatch.setattr(task, "__version__", "99")
    assert "from another release" in cli(*COMMAND)[2] and Path("out.jsonl").read_text() == whole


def test_a_job_from_before_the_setting_rules_goes_on(cli, warm, fakes, monkeypatch):
    command = ["generate", *COMMAND[1:], "-n", 1, "--no-check"]
    Path("in.txt").write_text("\n".join(TEXTS[:4]))
    fill_the_disk(cli, monkeypatch, 2, command)
    assert "differs from this one in: rules" in cli(*command, "--no-rules")[0]
    stored = json.loads((path := RESULTS.with_name("job.json")).read_text())
    del stored["identity"]["rules"]
    stored["identity"]["release"] = ["0.1.0", "other weights"]
    path.write_text(json.dumps(stored))
    code, _, err = cli(*command)
    assert code == 0 and "Going on from 2 " in err
    rows = Path("out.jsonl").read_text().splitlines()
    assert [json.loads(row)["text"] for row in rows] == TEXTS[:4]


def test_a_job_that_stopped_just_after_its_output_ends_well(cli, expected, monkeypatch):
    whole = expected(2)
    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "_remove", lambda self: None)
        cli(*COMMAND)
    assert cli(*COMMAND)[0] == 0 and Path("out.jsonl").read_text() == whole
    assert "exists" in cli(*COMMAND)[0]


def test_two_jobs_cannot_write_one_output(cli, expected):
    expected(1)
    with journal.Journal(Path("out.jsonl").resolve(), False).opened({}, False):
        assert "Another job" in cli(*COMMAND)[0]


def test_a_folder_of_the_user_s_is_not_taken_for_a_job(cli, expected):
    expected(1)
    RESULTS.parent.mkdir()
    shutil.copy("in.txt", RESULTS.parent)
    assert "in the way" in cli(*COMMAND, "--restart")[0]


def test_a_journal_in_format_1_opens(tmp_path):
    (folder := tmp_path / "out.job").mkdir()
    (folder / "job.json").write_text('{"version": 1, "identity": {"n": 2}}')
    (folder / "results").write_text('c30b9db0 [{"status": "ok"}, 7]\n')
    with (stored := journal.Journal(tmp_path / "out", False)).opened({"n": 2, "new": 1}, False):
        assert list(stored.results()) == [{"status": "ok"}, 7]
        (folder / "job.json").write_text(json.dumps({"version": 99}))
        with pytest.raises(ValueError, match="later release.*--upgrade"):
            stored._check_same({})


@pytest.mark.parametrize(
    ("cores", "workers", "batches", "plan"),
    [(2, 0, 9, (1, 2)), (64, 0, 99, (16, 4)), (64, 0, 1, (1, 64)), (6, 4, 9, (4, 2))],
)
def test_every_core_gets_a_thread(cores, workers, batches, plan):
    assert plan_workers(cores, workers, batches) == plan
