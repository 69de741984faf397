"""memstrata run: where the result goes, and what the user sees meanwhile."""

import os
import pty
import re
import resource

import pytest
from double import parse, statuses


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
    (["special.newer"], {}, "left as it was"),
    (["basic.faulty", "--set", "size=2K"], {"FAULT": "sticky"}, "unusable"),
    (["basic.faulty", "--set", "size=2K"], {"FAULT": "crash"}, "died"),
    (["basic.faulty", "--set", "size=2K", "--timeout", "0.5"], {"FAULT": "hang"}, "time limit"),
])
def test_a_run_that_measured_nothing_replaces_no_result(double, arguments, settings, cause):
    double.measure("basic")
    earlier = double.output.read_bytes()
    done = double.run(*arguments, "-qo", double.output, **settings)
    assert done.returncode == 3
    assert cause in done.stderr
    assert double.output.read_bytes() == earlier


@pytest.mark.parametrize("arguments", [[], ["-o", "out.json"], ["-d", "all", "-o", "new/folder"],
                                       ["--report", "report"]])
def test_no_gpu_leaves_nothing_behind(double, arguments):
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
