"""Writing a file loses nothing and leaves nothing, whether its path is a link or a signal comes."""

import os
import resource
import signal
import subprocess

import pytest
from drawn_runs import REFERENCE


def test_a_link_to_standard_output_appends_where_the_shell_does(memstrata, root, tmp_path):
    (tmp_path / "out").symlink_to("/proc/self/fd/1")
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as appended:
        done = memstrata("export", root / "reports/reference/h100.json", "--format", "markdown",
                         "-o", "out", capture_output=False, stdout=appended)
    assert done.returncode == 0 and (tmp_path / "out").is_symlink()
    assert log.read_text().startswith("earlier\n") and "DRAM" in log.read_text()


def test_a_link_that_leads_nowhere_is_refused_and_kept(memstrata, root, tmp_path):
    (tmp_path / "out").symlink_to("gone")
    done = memstrata("export", root / "reports/reference/h100.json", "--format", "csv", "-o", "out")
    assert done.returncode == 2 and "leads nowhere" in done.stderr
    assert (tmp_path / "out").is_symlink()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGXCPU"])
def test_a_signal_leaves_no_draft(tmp_path, name):
    sent = getattr(signal, name)

    def die_of_it_without_a_core_file():
        signal.signal(sent, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    command = [os.environ["MEMSTRATA"], "export", *[REFERENCE / "h100.json"] * 8, "--format=csv", "-o", "out"]
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=die_of_it_without_a_core_file) as process:
        while process.poll() is None and not os.listdir(tmp_path):
            pass
        process.send_signal(sent)
    assert process.returncode in (0, -sent) and os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("command", [["analyze"], ["baseline"], ["export", "--format=json"]])
def test_a_limit_on_file_size_leaves_no_draft(memstrata, tmp_path, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    (tmp_path / "out").write_text("earlier")
    assert memstrata(*command, REFERENCE / "h100.json", "-o", "out", preexec_fn=limit).returncode != 0
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "earlier"
