"""memstrata run, when the GPU, the driver or the user cuts it short."""

import os
import random
import signal
import time

import pytest
from double import points, statuses, wait_until


def check_consistent(result):
    """Whatever happened, each figure is either right or absent with a reason."""
    assert list(result["probes"]) == ["basic.first", "basic.faulty", "basic.last"][:len(result["probes"])]
    for probe in result["probes"].values():
        assert probe["status"] == "ok" or probe["reason"]
    for finding in result["findings"].values():
        assert finding["value"] == 50e9 or (finding["value"] is None and finding["reason"])
    if result["run"]["complete"]:
        assert len(statuses(result)) == 3 and "error" not in result["run"]
        assert not any((probe["reason"] or "").startswith(("not run", "unfinished", "the run was stopped"))
                       for probe in result["probes"].values())


@pytest.mark.parametrize("fault", ["error", "sticky", "crash", "terminate"])
def test_every_call_may_fail(double, fault):
    double.measure("basic", "--preset", "quick")
    calls = double.workers()[0][0]
    assert calls > 50
    outcomes = set()
    for call in range(1, calls + 1):
        double.output.unlink(missing_ok=True)
        done = double.run("basic", "--preset", "quick", "-qo", double.output, FAULT=fault,
                          FAULT_CALL=call)
        assert done.returncode in (0, 3), call
        assert (done.returncode == 3) == done.stderr.startswith("memstrata: "), call
        assert double.files() == ["out.json"]
        result = double.result()
        check_consistent(result)
        assert result["run"]["complete"] == ("error" not in result["run"]), call
        assert (done.returncode == 0) == (result["run"]["complete"] and "failed" not in statuses(result)), call
        outcomes.add(done.returncode)
        if not result["probes"]:
            continue
        assert len(result["probes"]) == len(result["findings"]) == 3
        if fault == "error":
            assert statuses(result).count("ok") >= 2, call
    assert outcomes == {0, 3}


def test_a_failed_probe_costs_the_others_nothing(double):
    done = double.run("basic", "-o", double.output, FAULT="error")
    assert done.returncode == 3
    assert "basic.faulty failed: planted error" in done.stderr
    result = double.result()
    assert statuses(result) == ["ok", "failed", "ok"]
    assert result["run"]["complete"] and "error" not in result["run"]
    assert [point["value"] for point in points(result, "basic.faulty")] == [50e9, None]


@pytest.mark.parametrize("fault, cause", [
    ("sticky", "an error left the GPU unusable"),
    ("crash", "the measuring process died: Segmentation fault"),
    ("hang", "the GPU or its driver hung: no progress for 1 s"),
])
def test_a_lost_gpu_keeps_what_was_measured_and_skips_the_rest(double, fault, cause):
    done = double.run("basic", "-o", double.output, "--hang-timeout", "1", FAULT=fault)
    assert done.returncode == 3
    assert cause in done.stderr
    result = double.result()
    check_consistent(result)
    assert statuses(result) == ["ok", "failed", "skipped"]
    assert cause in result["probes"]["basic.last"]["reason"]
    assert cause in result["run"]["error"] and not result["run"]["complete"]


def test_a_lost_gpu_is_not_taken_for_a_lack_of_memory(double):
    result = double.measure("basic.faulty", "--set", "size=2K", code=3, FAULT="sticky")
    assert result["probes"]["basic.faulty"]["reason"] == "planted error"


def test_a_driver_that_hangs_at_the_start_leaves_no_file(double):
    done = double.run("--timeout", "0.1", FAULT="hang", FAULT_CALL=1)
    assert (done.returncode, double.files()) == (3, [])
    assert "time limit" in done.stderr


def test_a_slow_run_stops_at_its_time_limit(double):
    result = double.measure("basic", "--set", "size=1K..1G:8", "--timeout", "1", code=3, WAIT_US=5000)
    assert not result["run"]["complete"]
    assert 0 < len(points(result, "basic.first")) < 160


def test_a_slow_probe_that_makes_progress_is_not_taken_for_hung(double):
    result = double.measure("basic.first", "--set", "size=1K..1M:2", "--hang-timeout", "1", WAIT_US=8000)
    assert result["probes"]["basic.first"]["seconds"] > 1.3


def test_a_suspended_job_is_not_taken_for_hung(double):
    process = double.start("basic", "-o", double.output, "--hang-timeout", "1", WAIT_US=20000)
    wait_until(double.output.exists)
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(1.2)
    # The supervisor wakes first, so that it cannot yet see any new progress.
    os.kill(process.pid, signal.SIGCONT)
    time.sleep(0.1)
    os.killpg(process.pid, signal.SIGCONT)
    assert double.finish(process).returncode == 0


def test_ctrl_c_ends_a_hung_kernel(double):
    process = double.start("basic", "-o", double.output, FAULT="hang")
    wait_until(double.output.exists)
    os.killpg(process.pid, signal.SIGINT)
    assert double.finish(process).returncode == -signal.SIGINT
    assert statuses(double.result())[0] == "ok"


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGKILL"])
def test_a_signal_at_any_moment_leaves_valid_json_or_nothing(double, name, named):
    number = getattr(signal, name)
    chance = random.Random(f"{name} {named}")
    arguments = ["basic", "-o", double.output] if named else ["basic"]
    for attempt in range(10):
        process = double.start(*arguments, WAIT_US=2000)
        if attempt % 2:
            wait_until(lambda: any(double.folder.glob("[!.]*")))
        time.sleep(chance.uniform(0, 0.06))
        chance.choice([os.kill, os.killpg])(process.pid, number)
        done = double.finish(process)
        assert done.returncode in (0, -number)
        for path in list(double.folder.iterdir()):
            if path.name.startswith("."):
                assert name == "SIGKILL"
                # A draft is a file, and the lock on a new name is a folder.
                (path.rmdir if path.is_dir() else path.unlink)()
                continue
            path.rename(double.output)
            result = double.result()
            check_consistent(result)
            assert result["run"]["complete"] or done.returncode == -number
            assert len(result["probes"]) == 3 or name in ("SIGUSR1", "SIGKILL")
            double.output.unlink()


def test_a_hung_worker_dies_with_a_killed_run(double):
    process = double.start("basic", "-o", double.output, FAULT="hang")
    wait_until(double.output.exists)
    process.kill()
    double.finish(process)
    assert not double.result()["run"]["complete"]


def test_probes_that_end_between_two_saves_are_saved_during_a_hang(double):
    double.measure("basic")
    [(calls, _)] = double.workers()
    double.output.unlink()
    process = double.start("basic", "-o", double.output, FAULT="hang", FAULT_CALL=calls - 4, WAIT_US=2000)
    try:
        wait_until(lambda: double.output.exists() and statuses(double.result()) == ["ok", "ok"])
    finally:
        process.kill()
    double.finish(process)


def test_nohup_keeps_a_run_going(double):
    process = double.start("basic", "-o", double.output, WAIT_US=5000,
                           preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    wait_until(double.output.exists)
    os.killpg(process.pid, signal.SIGHUP)
    assert double.finish(process).returncode == 0


def test_a_run_needs_no_standard_streams(double):
    result = double.measure("basic", "-q", preexec_fn=lambda: os.closerange(0, 3))
    assert result["run"]["complete"]
