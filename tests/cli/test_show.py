"""memstrata show: the one-screen summary."""

import os
import pty
import subprocess

import pytest
from drawn_runs import finding, made_up, save, with_text


@pytest.fixture
def show(memstrata, tmp_path):
    def run(result, *options):
        done = memstrata("show", save(tmp_path / "run.json", result), *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def row(text, start):
    return next(line for line in text.splitlines() if line.startswith(start))[len(start):].split()


def assert_fits_a_screen(text):
    assert len(text.splitlines()) < 24
    assert max(map(len, text.splitlines())) <= 80


def test_the_table_runs_from_registers_to_host_on_one_screen(show):
    text = show(made_up())
    assert_fits_a_screen(text)
    assert text.index("Registers") < text.index("L1 ") < text.index("DRAM") < text.index("Host")
    assert row(text, "L1 ") == ["128", "KiB", "30.0", "15.0", "25000", "~97.7%"]
    assert row(text, "DRAM ") == ["(40", "GiB)", "600", "300", "2000", "80.0%", "2000", "80.0%"]
    assert "~: that peak is assumed" in text and "DRAM read+write GB/s: copy 2000 (80.0%" in text


def test_the_recorded_runs_fit_one_screen(memstrata, root):
    recorded = sorted(root.glob("reports/reference/*.json"))
    if not recorded:
        pytest.skip("no recorded runs")
    for path in recorded:
        assert_fits_a_screen(memstrata("show", path).stdout)


def test_all_lists_every_finding_and_skipped_probe(show):
    result = made_up()
    text = show(result, "--all")
    assert all(f"\n{each['id']} " in text for each in result["findings"])
    assert "no step up to 8 GiB" in text
    assert "texture.absent skipped: needs a newer card" in text


def test_a_small_run_shows_findings_that_the_table_lacks(show):
    result = made_up()
    result["findings"] = [finding("shared.pattern_cycles", 16, "cycles")]
    assert row(show(result), "shared.pattern_cycles") == ["16.0", "cycles", "15.8-16.2"]


def test_everything_that_went_wrong_is_stated(show):
    result = made_up()
    result["run"].update(complete=False, warnings=["The card was hot."])
    result["probes"][0].update(status="failed", reason="wrong sum")
    result["findings"] = [finding("dram.read_bandwidth", 3e12, "B/s", limit=2e12, reason="too high")]
    text = show(result)
    assert row(text, "DRAM") == ["3000!", "150.0%"]
    for words in ("incomplete", "The card was hot.", "shared.conflicts failed: wrong sum",
                  "dram.read_bandwidth failed: too high"):
        assert words in text


@pytest.mark.parametrize("warnings", [[], [
    "another process used the GPU, so figures may be too slow: run again when it is idle"]])
def test_a_shared_gpu_is_stated_once(show, warnings):
    result = made_up()
    result["run"].update(shared_gpu=True, warnings=warnings)
    assert show(result).lower().count("another process used the gpu") == 1


def test_without_a_clock_there_are_no_nanoseconds(show):
    result = made_up()
    del result["device"]["sm_clock_hz"]
    assert row(show(result), "Registers") == ["4.00"]


def test_text_from_the_file_cannot_drive_the_terminal(show):
    assert "\033" not in show(with_text("\033[2Jred"), "--all")


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(tmp_path, no_color, coloured):
    ours, theirs = pty.openpty()
    subprocess.run([os.environ["MEMSTRATA"], "show", save(tmp_path / "run.json", made_up())],
                   stdout=theirs, env={"TERM": "xterm", "NO_COLOR": no_color}, check=True)
    assert (b"\033[" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)
