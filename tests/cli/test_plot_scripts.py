"""The scripts that plot writes are short, and follow a user's change of range or size."""

import graphlib
import re
import subprocess
from xml.etree import ElementTree

import pytest
from drawn_runs import made_up, save, svg_texts


@pytest.fixture
def redraw(memstrata, tmp_path):
    """Plots a probe, replaces each pattern in its script, runs that, and returns the picture."""

    def run(name, edits, size="column"):
        file = save(tmp_path / "run.json", made_up())
        assert memstrata("plot", file, "-o", "out", "--probe", name, "--size", size).returncode == 0
        script = (tmp_path / f"out/{name}.gp").read_text()
        for pattern, replacement in edits.items():
            script, count = re.subn(pattern, replacement, script)
            assert count == 1
        done = subprocess.run(["gnuplot"], input=script, cwd=tmp_path / "out", text=True,
                              capture_output=True, check=True)
        assert done.stderr == ""
        return (tmp_path / f"out/{name}.svg").read_text()

    return run


def sizes(svg):
    return [text for text in svg_texts(svg) if re.fullmatch(r"[\d.]+ (.i)?B", text)]


def heights(svg, pattern):
    """How far down the picture each text stands that fits the pattern."""
    return [float(y) for y in re.findall(
        r"translate\([\d.]+,([\d.]+)\)[^>]*>\s*<text>(?:<tspan[^>]*>)?" + pattern + "<", svg)]


@pytest.mark.parametrize("runs, size", [(1, "column"), (2, "column"), (2, "wide"), (1, "slide")])
def test_a_script_of_one_panel_has_sixty_lines_at_most(memstrata, root, tmp_path, runs, size):
    recorded = sorted(root.glob("reports/reference/*.json"))[:runs]
    assert memstrata("plot", *recorded, "-o", "out", "--size", size).returncode == 0
    scripts = {each.name: each.read_text() for each in tmp_path.glob("out/*.gp")}
    lengths = {name: text.count("\n") for name, text in scripts.items() if "multiplot" not in text}
    assert len(lengths) > 40
    assert {name: lines for name, lines in lengths.items() if lines > 60} == {}


@pytest.mark.parametrize("limits, ticks, labels", [
    ("2**20:2**24", ["1 MiB", "2 MiB", "4 MiB", "8 MiB", "16 MiB"], {"L2: 250"}),
    ("96*1024:200*1024", ["96 KiB", "112 KiB", "128 KiB", "160 KiB", "192 KiB"], {"L1 edge: 128 KiB"}),
    ("*:20000", ["1 KiB", "2 KiB", "4 KiB", "8 KiB", "16 KiB"], {"L1: 30"}),
])
def test_ticks_and_labels_follow_the_x_range(redraw, limits, ticks, labels):
    svg = redraw("global.latency", {r"set xrange \[.*?\]": f"set xrange [{limits}]"})
    assert sizes(svg) == ticks
    assert {text for text in svg_texts(svg) if ":" in text} == labels


def test_ticks_and_labels_follow_the_y_range(redraw):
    shown = set(svg_texts(redraw("global.latency", {r"set yrange \[.*?\]": "set yrange [0:40]"})))
    assert {"10", "20", "30", "40", "L1: 30"} <= shown and "L2: 250" not in shown


def test_ticks_of_bars_follow_the_range_and_values_stay(redraw):
    shown = set(svg_texts(redraw("shared.tile", {r"set xrange \[.*?\]": "set xrange [0:3]"})))
    assert {"1", "2", "3", "32.0"} <= shown and "10" not in shown


def test_a_wider_figure_gets_more_ticks(redraw):
    svg = redraw("global.latency", {r"width_in = [\d.]+": "width_in = 7"})
    assert ElementTree.fromstring(svg).get("width") == "672"
    assert sizes(svg)[:3] == ["1 KiB", "4 KiB", "16 KiB"]


def test_a_narrower_figure_gets_fewer_ticks(redraw):
    assert {"5", "10", "15"} <= set(svg_texts(redraw("shared.tile", {}, "wide")))
    shown = set(svg_texts(redraw("shared.tile", {r"width_in = [\d.]+": "width_in = 2.2"}, "wide")))
    assert "20" in shown and "15" not in shown


def test_the_key_of_a_narrower_figure_gets_more_rows(redraw):
    svg = redraw("transfer.copy", {r"width_in = [\d.]+": "width_in = 1.5"}, "wide")
    assert len(set(heights(svg, "(?:pinned|pageable)"))) == 2


def test_no_file_of_the_figures_depends_on_itself_through_others(root):
    needs = {}
    for path in root.glob("plots/*/*.[ch]"):
        module = str(path.relative_to(root).with_suffix(""))
        included = re.findall(r'#include "(plots/.*)\.h"', path.read_text())
        needs.setdefault(module, set()).update(set(included) - {module})
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 20


def test_one_line_restyles_a_curve_with_its_intervals_and_its_key(redraw):
    svg = redraw("global.bandwidth", {r"(set style line 2 linecolor rgb) \S+": r"\1 0x010203"})
    colours = re.sub(r"\s", "", svg)
    assert "rgb(1,2,3)" in colours and "rgb(230,159,0)" not in colours
