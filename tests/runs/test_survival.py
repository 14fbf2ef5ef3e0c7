"""Runs survive real signals and real failures to write."""

import shutil
import signal

import pytest

from curious_agent.runs import storage
from tests.processes import (
    COMMAND,
    finish,
    metrics,
    policy_bytes,
    run,
    small_config,
    started,
    wait_until,
)


def saved_round(folder):
    return storage.load(folder / "checkpoint.safetensors").header["round"]


def kill_while_writing(process, partial):
    """Freeze the process until it is caught with a file half written, and kill it there."""

    def caught():
        if not partial.exists():
            return False
        process.suspend()
        wait_until(lambda: process.status() == "stopped", interval=0)
        return partial.exists() or process.resume()

    wait_until(caught, process, interval=0)
    process.kill()


def test_after_any_number_of_kills_a_run_ends_as_if_unbroken(tmp_path, unbroken):
    out = tmp_path / "run"
    train = ["train", "hook", "--out", out, "--steps", 6000, "--resume"]
    train += ["--config", small_config(tmp_path, checkpoint_seconds=0)]
    partial = out / ".checkpoint.safetensors.partial"

    with started(COMMAND, *train) as process:  # In its first writes.
        kill_while_writing(process, partial)
    for lines, file in [(1, partial), (2, out / ".policy.safetensors.partial"), (4, None)]:
        with started(COMMAND, *train) as process:  # Replay has wrapped around by now.
            wait_until(lambda lines=lines: len(metrics(out)) >= lines, process, interval=0.002)
            kill_while_writing(process, file) if file else process.kill()
        assert 4 <= saved_round(out) < 30

    assert run(*train).returncode == 0
    assert policy_bytes(out) == policy_bytes(unbroken)
    assert metrics(out) == metrics(unbroken)
    assert not list(out.glob(".*.partial"))


def test_lines_ahead_of_the_checkpoint_are_not_repeated(tmp_path, unbroken):
    out = tmp_path / "run"
    with started(COMMAND, "train", "--out", out, "--config", small_config(tmp_path)) as process:
        wait_until(lambda: len(metrics(out)) >= 2, process)
        process.kill()
    assert saved_round(out) * 200 < metrics(out)[-1]["steps"]
    assert run("train", "--out", out, "--resume", "--steps", 6000).returncode == 0
    assert metrics(out) == metrics(unbroken)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_a_stop_signal_saves_everything(tmp_path, unbroken, stop, status):
    out = tmp_path / "run"
    with started(COMMAND, "train", "--out", out, "--config", small_config(tmp_path)) as process:
        wait_until(lambda: metrics(out), process)
        process.send_signal(stop)
        process.send_signal(stop)
        code, output = finish(process)
    assert code == status and "--resume" in output and "Traceback" not in output
    assert saved_round(out) * 200 == metrics(out)[-1]["steps"] >= 1000
    assert run("train", "--out", out, "--resume", "--steps", 6000).returncode == 0
    assert policy_bytes(out) == policy_bytes(unbroken)


def test_two_processes_cannot_write_one_run(tmp_path):
    train = ["train", "--out", tmp_path / "run", "--config", small_config(tmp_path), "--resume"]
    with started(COMMAND, *train, "--seconds", 600) as first:
        wait_until(lambda: metrics(tmp_path / "run"), first)
        second = run(*train)
        assert second.returncode == 1 and "another process is writing" in second.stderr
        assert first.poll() is None


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, unbroken):
    out = shutil.copytree(unbroken, tmp_path / "run")
    (out / ".checkpoint.safetensors.partial").symlink_to("/dev/full")
    result = run("train", "--out", out, "--resume", "--steps", 7000)
    assert result.returncode == 1
    assert (
        result.stderr
        == f"Error: cannot write {out}/checkpoint.safetensors: No space left on device\n"
    )
    assert saved_round(out) == 30 and policy_bytes(out) == policy_bytes(unbroken)


def test_a_nan_loss_leaves_the_last_checkpoint(tmp_path):
    config = small_config(tmp_path, checkpoint_seconds=0)
    result = run(
        "train", "--out", tmp_path, "--config", config, "--set", "learner.learning_rate=1e20"
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "NaN" in result.stderr
    assert saved_round(tmp_path) == 0
