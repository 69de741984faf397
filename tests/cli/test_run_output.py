"""memstrata run: where the result goes, and what the user sees meanwhile."""

import os
import pty
import re
import resource
import signal

import pytest
from double import parse, statuses, wait_until
from drawn_runs import REFERENCE


def test_a_plain_run_prints_its_summary_and_names_its_file(double):
    done = double.run("basic")
    [name] = double.files()
    assert re.fullmatch(r"memstrata-test-double-\d{8}t\d{6}z\.json", name)
    assert (done.returncode, done.stderr) == (0, f"memstrata: wrote {name}\n")
    assert "Test Double" in done.stdout


def test_quiet_prints_nothing(double):
    done = double.run("basic", "-q")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.fixture
def stdout_link(tmp_path):
    """Like /dev/stdout, which a bug must have no chance to replace."""
    (tmp_path / "stdout").symlink_to("/proc/self/fd/1")
    return tmp_path / "stdout"


@pytest.mark.parametrize("named", [False, True])
def test_standard_output_carries_one_document_and_nothing_else(double, stdout_link, named):
    done = double.run("basic", "-o", stdout_link if named else "-")
    assert statuses(parse(done.stdout)) == ["ok"] * 3
    assert "Test Double" in done.stderr
    assert double.files() == []


def test_standard_output_may_be_redirected_to_a_file(double, stdout_link):
    with double.output.open("w") as file:
        assert double.run("basic", "-o", stdout_link, stdout=file, WAIT_US=2000).returncode == 0
    assert double.result()["run"]["complete"]
    assert stdout_link.is_symlink()


def test_runs_in_one_folder_in_one_second_keep_a_file_each(double):
    processes = [double.start("basic", "--seed", str(seed)) for seed in range(8)]
    assert [double.finish(process).returncode for process in processes] == [0] * 8
    results = [parse(path.read_text()) for path in double.folder.iterdir()]
    assert sorted(result["run"]["seed"] for result in results) == list(range(8))
    assert all(result["run"]["complete"] for result in results)


@pytest.mark.parametrize("arguments, settings, cause", [
    (["basic"], {"GPUS": 0}, "no GPU"),
    (["basic"], {"FAULT": "error", "FAULT_CALL": 3}, "planted error"),
    (["special.checked", "--set", "answer=41"], {}, "verification failed"),
    (["basic.faulty", "--set", "size=2K"], {"FAULT": "sticky"}, "unusable"),
    (["basic.faulty", "--set", "size=2K"], {"FAULT": "crash"}, "died"),
    (["basic.faulty", "--set", "size=2K", "--timeout", "0.5"], {"FAULT": "hang"}, "time limit"),
])
def test_a_faulty_gpu_sets_the_earlier_result_aside(double, memstrata, arguments, settings, cause):
    double.measure("basic")
    earlier = double.output.read_bytes()
    done = double.run(*arguments, "-qo", "out.json", **settings)
    assert done.returncode == 3
    assert cause in done.stderr and "kept as out.json.previous" in done.stderr
    assert (double.folder / "out.json.previous").read_bytes() == earlier
    assert not any(finding["value"] for finding in double.result()["findings"].values())
    assert memstrata("check", double.output).returncode == 1


def test_night_after_night_no_measurement_is_lost_and_no_failure_piles_up(double):
    double.output.touch(mode=0o600)
    for seed, gpus in enumerate([0, 1, 0, 0, 1, 0]):
        double.measure("basic", "--seed", str(seed), GPUS=gpus, code=0 if gpus else 3)
    seeds = {path.name: parse(path.read_text())["run"]["seed"] for path in double.folder.iterdir()}
    assert seeds == {"out.json": 5, "out.json.previous": 1, "out.json.previous-2": 4}
    assert {path.stat().st_mode & 0o777 for path in double.folder.iterdir()} == {0o600}


def test_a_file_of_another_kind_is_kept_too_and_a_link_stays_a_link(double):
    (double.folder / "target").write_text("notes")
    double.output.symlink_to("target")
    assert double.measure(GPUS=0, code=3)["run"]["error"]
    assert double.output.is_symlink() and (double.folder / "out.json.previous").read_text() == "notes"


def test_a_run_that_skipped_everything_exits_3_and_replaces_no_result(double):
    assert double.measure("special.newer", code=3)["run"]["complete"]
    double.measure("basic")
    earlier = double.output.read_bytes()
    done = double.run("special.newer", "-qo", double.output)
    assert done.returncode == 3
    assert "nothing was measured: special.newer was skipped: it needs thread block clusters" in done.stderr
    assert "left as it was" in done.stderr
    assert (double.files(), double.output.read_bytes()) == (["out.json"], earlier)


def test_ctrl_c_before_the_first_figure_replaces_no_result(double):
    double.measure("basic")
    earlier = double.output.read_bytes()
    opening = double.log.with_name("opening")
    process = double.start("basic", "-o", double.output, FAULT="hang", FAULT_CALL=3, BINDING_LOG=opening)
    wait_until(opening.exists)
    process.send_signal(signal.SIGINT)
    assert double.finish(process).returncode == -signal.SIGINT
    assert (double.files(), double.output.read_bytes()) == (["out.json"], earlier)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGKILL"])
def test_a_signal_after_the_first_figure_keeps_the_earlier_result(double, name):
    double.measure("basic")
    earlier = double.output.read_bytes()
    process = double.start("basic", "-o", double.output, FAULT="hang")
    wait_until(lambda: double.output.read_bytes() != earlier)
    process.send_signal(getattr(signal, name))
    done = double.finish(process)
    assert (double.folder / "out.json.previous").read_bytes() == earlier
    assert statuses(double.result())[0] == "ok" and not double.result()["run"]["complete"]
    assert "kept as" in done.stderr or name in ("SIGUSR1", "SIGKILL")


@pytest.mark.parametrize("fault", ["error", "sticky", "crash", "hang"])
def test_a_fault_after_the_first_figure_keeps_the_earlier_result(double, fault):
    double.measure("basic")
    earlier = double.output.read_bytes()
    result = double.measure("basic", "--hang-timeout", "0.5", code=3, FAULT=fault)
    assert statuses(result)[:2] == ["ok", "failed"]
    assert (double.folder / "out.json.previous").read_bytes() == earlier


def test_a_probe_that_fails_every_night_piles_up_no_copies(double):
    double.measure("basic")
    for _ in range(3):
        double.measure("basic", code=3, FAULT="error")
    assert double.files() == ["out.json", "out.json.previous"]


def test_a_whole_run_replaces_a_measurement_and_leaves_no_copy(double):
    double.measure("basic")
    done = double.run("basic", "--seed", "2", "-qo", double.output, WAIT_US=2000)
    assert (done.stderr, double.files(), double.result()["run"]["seed"]) == ("", ["out.json"], 2)


@pytest.mark.parametrize("output", ["base.json", "link"])
def test_a_baseline_is_refused_before_anything_is_measured(double, memstrata, output):
    baseline = double.folder / "base.json"
    assert memstrata("baseline", REFERENCE / "h100.json", "-o", baseline).returncode == 0
    earlier = baseline.read_bytes()
    (double.folder / "link").symlink_to(baseline)
    done = double.run("basic", "-o", output)
    assert done.returncode == 2 and f"{output} holds a baseline" in done.stderr
    assert (baseline.read_bytes(), double.workers()) == (earlier, [])


def test_an_earlier_file_that_cannot_be_copied_stays(double):
    double.output.write_text("notes" * 10000)
    done = double.run("basic", "-o", double.output, preexec_fn=room_for(20000))
    assert done.returncode == 3 and "left as it was" in done.stderr
    assert (double.files(), double.output.read_text()) == (["out.json"], "notes" * 10000)


@pytest.mark.parametrize("arguments", [[], ["-d", "all"], ["--report", "report"]])
def test_no_gpu_leaves_no_file_that_was_not_asked_for(double, arguments):
    done = double.run(*arguments, GPUS=0)
    assert (done.returncode, done.stdout, double.files()) == (3, "", [])
    assert done.stderr == "memstrata: the double has no GPU\n"


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("arguments", [[], ["-o", "out.json"]])
def test_a_full_disk_leaves_no_broken_file(double, arguments):
    done = double.run("basic", *arguments, preexec_fn=room_for(200))
    assert (done.returncode, double.files()) == (3, [])
    assert "cannot write" in done.stderr and "File too large" in done.stderr


def test_a_disk_that_fills_up_keeps_the_last_whole_file(double):
    double.measure("basic.first")
    earlier = double.output.stat().st_size
    result = double.measure("basic", code=3, preexec_fn=room_for(earlier + 100), WAIT_US=5000)
    assert statuses(result) == ["ok"]


def test_standard_output_on_a_full_disk_is_an_error(double):
    with double.output.open("w") as file:
        done = double.run("basic", "-o", "-", stdout=file, preexec_fn=room_for(200))
    assert done.returncode == 3
    assert "File too large" in done.stderr


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_a_result_lost_in_a_closed_pipe_is_an_error(double, closed_pipe):
    done = double.run("basic", "-qo", "-", stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (3, "memstrata: cannot write the output: Broken pipe\n")


def test_a_closed_pipe_does_not_cost_the_file(double, closed_pipe):
    done = double.run("basic", "-o", double.output, "--report", "report", stdout=closed_pipe)
    assert done.returncode == 2
    assert done.stderr.endswith("cannot write the output\n")
    assert double.result()["run"]["complete"]


def test_a_report_comes_with_the_run(double):
    done = double.run("--report", "new/report", "--label", "night <b>")
    assert done.returncode == 0
    assert "wrote new/report/index.html" in done.stderr
    assert "night &lt;b&gt;" in (double.folder / "new/report/index.html").read_text()


def test_that_report_does_not_identify_the_gpu(double):
    assert double.run("basic", "-o", double.output, "--report", "report").returncode == 0
    device, page = double.result()["device"], (double.folder / "report/index.html").read_text()
    assert device["name"] in page and device["uuid"] not in page and device["pci_address"] not in page


def on_terminal(double, **env):
    screen, terminal = pty.openpty()
    double.run("basic", stderr=terminal, WAIT_US=5000, env={"TERM": "xterm", "NO_COLOR": "", **env})
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    return shown.decode()


def test_a_terminal_gets_a_progress_bar_that_is_wiped(double):
    bars = r"\r\[\.+\] +0/3 +opening the GPU *(\r\[#*\.+\] +\d/3 +basic\.\w+ *)*"
    assert re.match(bars + r"\r +\rmemstrata: wrote", on_terminal(double))


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_a_plain_terminal_gets_no_bar(double, env):
    assert on_terminal(double, **env).startswith("memstrata: wrote")
