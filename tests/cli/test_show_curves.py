"""Curves as tables: after a run of a few probes, and from `show`."""

import json
import math
import re
from pathlib import Path

import pytest
from drawn_runs import finding, made_up, probe, save, series, with_text

RECORDED = Path(__file__).parents[1] / "fixtures/released/0.2.0/h100.json"
STRIDE = {"name": "stride", "unit": "elements"}
MULTIPLES = {"B/s": 1e9, "op/s": 1e9, "flop/s": 1e9, "s": 1e-6}


@pytest.fixture
def show(memstrata, tmp_path):
    def run(probes, *options, findings=(), base=None):
        result = (base or made_up()) | {"probes": probes, "findings": list(findings)}
        done = memstrata("show", save(tmp_path / "run.json", result), *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def table_of(text, name):
    """The lines from a probe's title to its findings."""
    return text[text.index(f"\n{name}: "):].split("\n\nFinding")[0].strip().splitlines()


def strides(xs=(1, 64, 256, 1024), widths=(2, 16)):
    return probe("global.stride", STRIDE,
                 [series("bandwidth", "B/s", xs, lambda x, w=width: 1e12 * w / x**0.5,
                         params={"width": width}) for width in widths],
                 param_units={"width": "B"}, settings={"width": list(widths), "stride": list(xs)})


def test_a_chosen_sweep_prints_its_points(show):
    assert table_of(show([strides()]), "global.stride") == [
        "global.stride: Title of global.stride",
        "          width 2 B  width 16 B",
        "  stride  bandwidth   bandwidth",
        "elements       GB/s        GB/s",
        "       1       2000       16000",
        "      64        250        2000",
        "     256        125        1000",
        "    1024       62.5         500"]


def test_each_doubtful_point_has_a_note(show):
    sweep = strides(widths=(2,))
    points = sweep["series"][0]["points"]
    points[0].update(reason="above its limit")
    points[1].update(noisy=True, throttled=True)
    points[2].update(value=None, reason="it does not fit")
    points[3].update(noisy=True)
    lines = table_of(show([sweep]), "global.stride")
    assert [line.split() for line in lines[3:7]] == [
        ["1", "[1]", "2000!"], ["64", "[2][3]", "250"], ["256", "[4]", "-"], ["1024", "[2]", "62.5"]]
    assert [line.split(":")[0] for line in lines[7:]] == [
        "[1] failed", "[2] noisy", "[3] throttled", "[4] no value"]
    assert lines[7].endswith("above its limit") and lines[10].endswith("it does not fit")


def test_only_findings_that_the_sweep_left_out_are_hidden(show):
    sweep = strides()
    sweep["series"][0]["points"][3].update(value=None, reason="it does not fit")
    findings = [finding("a.left_out", None, "ratio", "global.stride", reason="no such point"),
                finding("a.skipped", None, "ratio", "global.stride", reason="it does not fit"),
                finding("a.no_step", None, "B", "global.stride", reason="flat", source="inferred")]
    assert re.findall(r"^a\.\w+", show([sweep], findings=findings), re.M) == ["a.skipped", "a.no_step"]
    assert "a.left_out" in show([sweep], "--all", findings=findings)
    assert "a.left_out" in show([sweep | {"settings": {}}], findings=findings)


def test_series_with_different_points_keep_them_in_the_right_rows(show):
    curves = [series("cost", "count", xs, lambda x: 10 * x, params={"side": side})
              for side, xs in (("left", (1, 3, 3)), ("right", (2, 3)))]
    assert table_of(show([probe("a.b", {"name": "n", "unit": "count"}, curves)]), "a.b")[1:] == [
        "   left  right", "n  cost   cost", "1    10", "2           20", "3    30     30", "3    30"]


def test_sizes_that_would_round_alike_are_exact(show):
    curve = series("cost", "cycles", (1 << 20, (1 << 20) + 4), lambda x: 1)
    lines = table_of(show([probe("a.b", {"name": "size", "unit": "B"}, [curve])]), "a.b")
    assert [line.split()[0] for line in lines[1:]] == ["size", "B", "1048576", "1048580"]


def test_every_recorded_probe_prints_all_its_points_within_the_screen(show):
    recorded = json.loads(RECORDED.read_text())
    for each in recorded["probes"]:
        text = show([each], base=recorded,
                    findings=[found for found in recorded["findings"] if found["probe"] == each["name"]])
        lines = table_of(text, each["name"])
        # A list of 32 lanes in a title has no blank to break at.
        assert all(len(line) <= 80 or " " not in line.strip() for line in lines), each["name"]
        numbers = {float(number) for number in re.findall(r"\d+\.?\d*", "\n".join(lines))}
        for curve in each["series"]:
            size = MULTIPLES.get(curve["metric"]["unit"], 1)
            for point in (kept for kept in curve["points"] if kept["value"] is not None):
                # Values are printed with three digits or two decimals, in some multiple of the unit.
                multiples = (point["value"] / size * 1000.0**step for step in (0, 1, 2, -1))
                assert any(math.isclose(number, value, rel_tol=0.006, abs_tol=0.0051)
                           for value in multiples if not 0 < value < 0.1 for number in numbers), point


@pytest.mark.parametrize("points, widths", [(5000, 1), (3, 400), (300, 20)])
def test_a_huge_sweep_is_cut_short_unless_all_is_asked_for(show, points, widths):
    sweep = strides(range(1, points + 1), range(1, widths + 1))
    for curve in sweep["series"]:
        for point in curve["points"]:
            point.update(value=None, reason=f"reason {point['x']} of {curve['params']['width']}")
    text = show([sweep])
    assert len(text.splitlines()) < 190 and max(map(len, text.splitlines())) <= 80
    printed = text.count("] -")
    assert f"That is {printed} of {points * widths} points" in text
    assert f"of which {points * widths - printed} failed" in " ".join(text.split())
    whole = show([sweep], "--all")
    assert whole.count("] -") == whole.count("] no value: reason") == points * widths
    assert max(map(len, whole.splitlines())) <= 80


def test_long_and_awkward_text_stays_within_the_screen(show):
    text = show(with_text("\033[2J显卡 " * 30)["probes"])
    assert "\033" not in text and "..." in text and max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("patterns, chosen", [
    (["global.stride"], ["global.stride"]),
    (["atomic"], ["atomic.rate", "atomic.latency"]),
    (["*.tile", "tlb.reach"], ["shared.tile", "global.tlb"]),
    (["constant"], ["constant.latency", "constant.line", "constant.divergence", "constant.bandwidth"]),
])
def test_probe_chooses_curves_from_a_full_run(memstrata, patterns, chosen):
    text = memstrata("show", RECORDED, *(f"--probe={pattern}" for pattern in patterns)).stdout
    assert re.findall(r"^(\w+\.\w+): ", text, re.M) == chosen
    assert "dram.latency" not in text


@pytest.mark.parametrize("pattern, valid", [("sync.x", "sync.atomics, sync.barrier, sync.pipe"),
                                            ("x", "register, shared, tma")])
def test_a_wrong_pattern_lists_the_valid_names(memstrata, pattern, valid):
    done = memstrata("show", RECORDED, "--probe", pattern)
    assert (done.returncode, done.stdout) == (2, "") and valid in done.stderr


def test_run_prints_the_curves_that_show_does(double, memstrata):
    done = double.run("basic.first", "special.noisy", "--set", "size=1K,4K,64G", "--set", "rate=20,50",
                      "-o", double.output)
    assert done.stdout == memstrata("show", double.output).stdout
    rows = [line.split() for line in table_of(done.stdout, "basic.first")]
    assert ["4", "KiB", "20.0", "50.0"] in rows and ["64", "GiB", "[1]", "-", "[1]", "-"] in rows
    assert "[1] no value: " in done.stdout and "[1] noisy: " in done.stdout


def test_a_run_of_many_probes_prints_no_curves(double):
    text = double.run("-o", double.output).stdout
    assert "A test" not in text and "--probe NAME" in text
