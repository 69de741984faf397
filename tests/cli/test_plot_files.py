"""What plot and report do to the user's folders, and what they give away."""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from drawn_runs import made_up, save, svg_texts

COMMANDS = ["plot", "report"]


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


@pytest.fixture
def plot(memstrata, tmp_path):
    """Draws one figure of a GPU of that name into `out`."""

    def run(gpu, *options):
        return memstrata("plot", save(tmp_path / "run.json", made_up(gpu)), "-o", "out",
                         "--probe", "global.latency", *options)

    return run


def test_what_memstrata_wrote_is_replaced(plot, tmp_path):
    assert plot("Old").returncode == 0
    (tmp_path / "out/notes.txt").write_text("mine")
    assert plot("New").returncode == 0
    assert "# New" in (tmp_path / "out/global.latency.dat").read_text()
    assert (tmp_path / "out/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("extension", ["svg", "gp", "dat"])
def test_an_edited_file_stops_all_writing(plot, tmp_path, extension):
    plot("Old")
    with (tmp_path / f"out/global.latency.{extension}").open("a") as file:
        file.write("\n")
    before = contents(tmp_path / "out")
    done = plot("New", "--probe", "shared")
    assert done.returncode == 2 and f"global.latency.{extension} has been edited" in done.stderr
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("link", [False, True])
def test_a_file_of_the_users_stops_all_writing(plot, tmp_path, link):
    out = tmp_path / "out"
    out.mkdir()
    (out / "mine").write_text("mine")
    (os.symlink if link else shutil.copy)(out / "mine", out / "global.latency.dat")
    done = plot("New")
    assert done.returncode == 2 and "global.latency.dat was not written by memstrata" in done.stderr
    assert contents(out) == {"mine": b"mine", "global.latency.dat": b"mine"}


def test_an_edited_page_stays(memstrata, tmp_path):
    file = save(tmp_path / "run.json", {**made_up(), "probes": []})
    assert [memstrata("report", file, "-o", ".").returncode for _ in range(2)] == [0, 0]
    (tmp_path / "index.html").write_text("mine")
    done = memstrata("report", file, "-o", ".")
    assert done.returncode == 2 and "index.html has been edited" in done.stderr
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_picture_in_another_format_stays_only_beside_its_own_data(plot, tmp_path):
    pdf = tmp_path / "out/global.latency.pdf"
    plot("Old", "--format", "pdf")
    assert plot("Old").stderr == "" and pdf.exists()
    done = plot("New")
    assert done.returncode == 0 and "removed out/global.latency.pdf" in done.stderr
    assert not pdf.exists()


def test_the_users_picture_of_the_old_data_stops_all_writing(plot, tmp_path):
    plot("Old")
    (tmp_path / "out/global.latency.pdf").write_text("converted by hand")
    before = contents(tmp_path / "out")
    done = plot("New")
    assert done.returncode == 2 and "old data" in done.stderr and "latency.pdf" in done.stderr
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("command", COMMANDS)
def test_where_a_run_was_measured_shows_only_on_request(memstrata, tmp_path, command):
    secrets = ["node47", "GPU-7efe82f5-291e-14e9-9f22-de7267ff6e8b", "0000:3b:00.0"]
    result = {**made_up(), "host": {"name": secrets[0]}}
    result["device"].update(uuid=secrets[1], pci_address=secrets[2])
    result["run"].update(label=" ".join(secrets), warnings=[" ".join(secrets)])
    files = [save(tmp_path / "node47.json", result), save(tmp_path / "other.json", made_up())]

    def shown(folder, *options):
        assert memstrata(command, *files, "-o", folder, *options).returncode == 0
        text = b"".join(contents(tmp_path / folder).values())
        text += b"".join(map(base64.b64decode, re.findall(rb'base64,([^"]*)"', text)))
        return [secret for secret in secrets if secret.encode() in text]

    assert shown("public") == []
    assert shown("private", "--identify") == secrets


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("kind", ["gpu", "cpu"])
def test_a_shared_device_gets_a_warning(memstrata, tmp_path, command, kind):
    result = made_up()
    result["device"]["kind"] = kind
    result["run"]["shared_gpu"] = True
    save(tmp_path / "shared.json", result)
    done = memstrata(command, save(tmp_path / "alone.json", made_up()), "shared.json", "-o", "out")
    assert done.returncode == 0 and len(done.stderr.splitlines()) == 1
    assert f"shared.json: another process shared the {kind.upper()}," in done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_too_many_files_are_refused_before_any_is_read(memstrata, command):
    most = 200 if command == "plot" else 32
    done = memstrata(command, *["absent.json"] * (most + 1), "-o", "out")
    assert done.returncode == 2 and f"at most {most} files" in done.stderr


def test_the_users_gnuplot_terminal_does_not_matter(memstrata, tmp_path):
    done = memstrata("plot", save(tmp_path / "run.json", made_up()), "-o", "out", "--probe",
                     "global.latency", env={**os.environ, "GNUTERM": "no such terminal"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "Latency (cycles)" in svg_texts((tmp_path / "out/global.latency.svg").read_bytes())


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGALRM])
def test_a_signal_leaves_no_temporary_folder_and_no_gnuplot(tmp_path, sent):
    tools, temporary, started = tmp_path / "tools", tmp_path / "temporary", tmp_path / "started"
    tools.mkdir()
    temporary.mkdir()
    (tools / "gnuplot").write_text(
        f"#!{shutil.which('sh')}\n[ $2 = check.batch ] && exit\n"
        f"echo $$ >>'{started}'\nexec {shutil.which('sleep')} 60\n")
    (tools / "gnuplot").chmod(0o755)
    command = [os.environ["MEMSTRATA"], "plot", save(tmp_path / "run.json", made_up()), "-o", "out"]
    with subprocess.Popen(command, cwd=tmp_path, env={"PATH": str(tools), "TMPDIR": str(temporary)},
                          preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL)) as process:
        while process.poll() is None and not (started.exists() and started.read_text()):
            time.sleep(0.01)
        process.send_signal(sent)
        assert process.wait(30) == -sent
    assert not list(temporary.iterdir()) and not (tmp_path / "out").exists()
    assert not any(os.path.exists(f"/proc/{pid}") for pid in started.read_text().split())


def test_calls_into_one_folder_at_once_all_list_their_files(memstrata, tmp_path):
    files = [save(tmp_path / f"{speed}.json", made_up(speed=speed)) for speed in (1, 2)]
    choices = [["report"], *(["plot", "--probe", name] for name in (
        "shared.conflicts", "shared.tile", "global.latency", "global.bandwidth", "global.per_sm", "transfer"))]
    out = tmp_path / "out"
    out.mkdir()
    # A long list makes each call slow to rewrite it, so that the calls overlap.
    (out / ".memstrata-files.json").write_text(json.dumps({f"gone{i}": "0" for i in range(50000)}))
    for path in files:
        with ThreadPoolExecutor(len(choices)) as pool:
            calls = [pool.submit(memstrata, *choice, path, "-o", out) for choice in choices]
        assert [(call.result().returncode, call.result().stderr) for call in calls] == [(0, "")] * len(calls)
        listed = json.loads((out / ".memstrata-files.json").read_text())
        assert set(os.listdir(out)) - set(listed) == {".memstrata-files.json"}
