"""memstrata plot: figures, with their scripts and data."""

import random
import re
import shutil
import struct
import subprocess

import pytest
from drawn_runs import AWKWARD, finding, made_up, probe, save, series, tradeoff, with_text
from plotting import plot, texts  # noqa: F401


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def test_figures_say_what_they_show(plot):
    out = plot(made_up())
    assert {"1 KiB", "32 KiB", "1 MiB", "Latency (cycles)", "L1: 30", "L2: 250",
            "L1 edge: 128 KiB"} <= set(texts(out, "global.latency"))
    assert {"read", "write", "limit, 2200 GB/s"} <= set(texts(out, "global.bandwidth"))
    assert {"width 16 B", "Stride (elements)", "33", "64"} <= set(texts(out, "shared.conflicts"))
    assert {"swizzled", "width 8 B", "32.0"} <= set(texts(out, "shared.tile"))
    out = plot(made_up(), options="--probe transfer.copy-time")
    assert {"pinned", "10 µs", "1 ms"} <= set(texts(out, "transfer.copy-time"))


def two_metrics(x_unit, first, second, first_has_values=True):
    curves = [series(name, unit, [4, 8], lambda x: 10 * x)
              for name, unit in (("first", first), ("second", second))]
    for point in curves[0]["points"] * (not first_has_values):
        point.update(value=None, low=None, high=None)
    axis = {"name": "x", "unit": x_unit, "scale": "log"}
    return {**made_up(), "findings": [], "probes": [probe("a.b", axis, curves)]}


@pytest.mark.parametrize("x_unit, first, second, repeats", [
    ("count", "B/cycle/SM", "B/s", True), ("B", "B/s", "s", True),
    ("B", "cycles", "B/cycle/SM", True), ("count", "cycles", "B/s", False),
    ("B", "J/B", "B/s", False), ("B", "B/s", "B/s", False)])
def test_a_figure_in_a_second_unit_is_drawn_only_on_request(plot, x_unit, first, second, repeats):
    result = two_metrics(x_unit, first, second)
    assert (plot(result) / "a.b-second.svg").exists() == (not repeats)
    assert (plot(result, options="--probe a.b") / "a.b-second.svg").exists()


def test_a_second_unit_is_drawn_if_it_alone_has_a_limit(plot):
    result = two_metrics("B", "cycles", "B/cycle/SM")
    result["probes"][0]["series"][1]["limit"] = 128
    assert (plot(result) / "a.b-second.svg").exists()


def test_a_second_unit_is_drawn_if_any_run_has_no_other(plot):
    runs = [two_metrics("B", "B/cycle/SM", "B/s", has_values) for has_values in (True, False)]
    assert (plot(*runs) / "a.b-second.svg").exists()


def test_the_data_holds_each_value_with_its_interval(plot):
    lines = (plot(made_up()) / "global.bandwidth.dat").read_text().splitlines()
    assert "# Column 2: Bandwidth (GB/s)" in lines
    assert "1024 25000 24500 25500 0" in lines


def test_no_line_crosses_a_wide_gap_between_points(plot):
    result = made_up()
    result["probes"][0]["figure"] = "lines"
    data = (plot(result) / "shared.conflicts.dat").read_text()
    assert data.count("\n\n64 ") == 3 and "\n\n33 " not in data


def test_a_bar_with_no_value_says_so(plot):
    result = made_up()
    result["probes"][1]["series"][0]["points"][1]["value"] = None
    assert "none" in texts(plot(result), "shared.tile")


def test_a_map_keeps_a_decimal_where_it_matters(plot):
    result = made_up()
    result["probes"][0]["series"][0]["points"][1]["value"] = 1.4
    assert {"1.4", "1.0", "32"} <= set(texts(plot(result), "shared.conflicts"))


def test_identifiers_read_as_words_and_a_limit_names_its_level(plot):
    curves = [series("per_clock", "B/s", (1024, 1 << 25), lambda x: 1e9, limit=2e9,
                     params={"op": op, "warps": warps}) for op, warps in (("l2_load", 1), ("A_b", 4))]
    curves[0]["points"][1]["facts"] = {"served_by": "dram"}
    axis = {"name": "length", "unit": "elements", "scale": "log"}
    out = plot({**made_up(), "probes": [probe("new", axis, curves, param_units={"warps": "count"})]})
    assert {"L2 load, 1 warp", "A_b, 4 warps", "Per clock (GB/s)", "1 Mi",
            "DRAM limit, 2 GB/s"} <= set(texts(out, "new"))


@pytest.mark.parametrize("seed", range(5))
def test_no_label_of_a_plateau_covers_a_point(plot, seed):
    chance = random.Random(seed)
    levels = [chance.uniform(10, 100) for _ in range(5)]
    marks = [{"label": f"level {i}", "x": 20 * i + 10, "y": y} for i, y in enumerate(levels)]
    curve = series("time", "cycles", range(100), lambda x: levels[x // 20])
    out = plot({**made_up(), "probes": [probe("new", {"name": "x", "unit": ""}, [curve], marks=marks)]})
    svg = (out / "new.svg").read_text()
    place = r"translate\(([\d.]+),([\d.]+)\)"
    points = [(float(x), float(y)) for x, y in re.findall(f"#gpPt6' transform='{place}", svg)]
    labels = re.findall(place + r"[^>]*>\s*<text>(?:<tspan[^>]*>)?level \d", svg)
    assert len(points) > 30 and len(labels) == 5
    for centre, baseline in labels:  # 56 by 8 pixels, and 2 more for a marker's radius
        assert not any(abs(x - float(centre)) < 30 and -2 < float(baseline) - y < 10
                       for x, y in points)


def test_a_limit_with_no_clear_place_for_its_label_is_named_in_the_key(plot):
    zigzag = series("rate", "B/s", range(200), lambda x: 1e9 + 8e9 * (x % 2), limit=5e9)
    out = plot({**made_up(), "probes": [probe("new", {"name": "x", "unit": ""}, [zigzag])]})
    assert "limit, 5" in texts(out, "new") and "title 'limit, 5'" in (out / "new.gp").read_text()


def test_a_tradeoff_is_one_figure_of_the_first_metric_against_the_second(plot):
    out = plot({**made_up(), "probes": [tradeoff()], "findings": []})
    assert [each.name for each in out.glob("*.svg")] == ["loaded.svg"]
    assert {"Latency (cycles)", "Bandwidth (GB/s)", "knee: 900 at 1800 GB/s",
            "limit, 2200 GB/s"} <= set(texts(out, "loaded"))
    rows = [line.split()[:2] for line in (out / "loaded.dat").read_text().splitlines()
            if line[:1].isdigit()]
    assert rows == [["0", "600"], ["1000", "650"], ["1800", "900"], ["2000", "1800"], ["1900", "3600"]]
    assert "set arrow from 2200, graph 0 rto graph 0, " in (out / "loaded.gp").read_text()


def test_a_tradeoff_with_one_metric_is_drawn_against_its_own_x(plot):
    lonely = tradeoff()
    del lonely["series"][1]
    assert "Warps" in texts(plot({**made_up(), "probes": [lonely]}), "loaded")


def test_the_hierarchy_has_the_levels_that_findings_name_and_marks_a_broadcast(plot):
    def level(name, rank, role, value, unit):
        return finding(f"new.{rank}", value, unit, role=role, clock="sm",
                       level={"name": name, "place": "sm", "rank": rank})

    found = [level("Tensor 'memory'", 5, "latency", 41, "cycles"),
             level("Constant", 6, "broadcast_bandwidth", 3e13, "B/s")]
    shown = texts(plot({**made_up(), "probes": [], "findings": found}), "hierarchy")
    assert {"Tensor 'memory'", "41.0 cycles (20.5 ns)", "30000 GB/s*"} <= set(shown)
    assert any("*: " in text for text in shown)


def test_categories_are_matched_by_label(plot):
    def run(name, labels):
        axis = {"name": "kind", "unit": "", "scale": "category", "labels": labels}
        curve = series("time", "cycles", range(2), lambda x: {"a": 10, "b": 20}[labels[x]])
        return {**made_up(name), "probes": [probe("new.kinds", axis, [curve])]}

    data = (plot(run("One", ["a", "b"]), run("Two", ["b", "a"])) / "new.kinds.dat").read_text()
    assert data.count("0 10 9.8 10.2 0 # a") == data.count("1 20 19.6 20.4 0 # b") == 2


@pytest.mark.parametrize("size, width, height", [("column", 990, None), ("wide", 2100, None),
                                                 ("slide", 1920, 1080)])
def test_sizes(plot, size, width, height):
    pictures = list(plot(made_up(), options=f"--probe * --format png --size {size}").glob("*.png"))
    assert len(pictures) == 9
    for picture in pictures:
        found = struct.unpack(">II", picture.read_bytes()[16:24])
        assert found == (width, height or found[1])


@needs("pdffonts")
def test_a_column_pdf_has_embedded_fonts_of_seven_points_or_more(plot):
    pictures = list(plot(made_up(), options="--probe * --format pdf").glob("*.pdf"))
    assert len(pictures) == 9
    for picture in pictures:
        fonts = output_of("pdffonts", picture).splitlines()[2:]
        assert fonts and all("Type 3" not in font and font.split()[-5] == "yes" for font in fonts)
        layout = output_of("pdftohtml", "-xml", "-zoom", "1", "-stdout", picture)
        assert 'width="237"' in layout
        assert min(map(int, re.findall(r'<fontspec id="\d+" size="(\d+)"', layout))) >= 7


@pytest.mark.parametrize("kind, extension", [("svg", "svg"), ("png", "png"), ("tikz", "tex")])
def test_each_script_draws_its_figure_again_after_a_move(plot, tmp_path, kind, extension):
    moved = plot(made_up(), options=f"--probe * --format {kind}").rename(tmp_path / "moved 'here'")
    scripts = list(moved.glob("*.gp"))
    assert len(scripts) == 9
    for script in scripts:
        picture = script.with_suffix(f".{extension}")
        before = picture.read_bytes()
        picture.unlink()
        done = subprocess.run(["gnuplot", script.name], cwd=moved, capture_output=True, check=True)
        assert done.stderr == b""
        assert picture.stat().st_size == pytest.approx(len(before), rel=0.02)


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(plot, text):
    out = plot(with_text(text), made_up("Other"))
    shown = text.replace("\n", " ")
    assert shown in texts(out, "hierarchy")
    assert texts(out, "p.lines").count(shown) >= 2  # the run and the series
    assert shown in texts(out, "p.bars") and shown in texts(out, "p.map")


@needs("pdflatex")
def test_figures_and_tables_compile_into_a_two_column_article(memstrata, plot, tmp_path):
    runs = [with_text(" ".join(AWKWARD[i::3])) for i in range(3)]
    plot(made_up(), options="--format pdf --probe global.latency")
    out = plot(*runs, options="--format tikz", more=[f"--point={text},1,{i + 1}" for i, text in enumerate(AWKWARD)])
    assert memstrata("export", *sorted(tmp_path.glob("run?.json")), "--format", "latex",
                     "-o", out / "tables.tex").returncode == 0
    figures = "".join(f"\\noindent\\input{{{name}.tex}}\n\n" for name in ("p.lines", "p.bars", "p.map", "hierarchy", "roofline"))
    (out / "paper.tex").write_text(
        "\\documentclass[twocolumn]{article}\\usepackage{booktabs,graphicx,gnuplot-lua-tikz}\n"
        f"\\begin{{document}}{figures}\\includegraphics{{global.latency.pdf}}\\input{{tables}}"
        "\\end{document}\n")
    output_of("pdflatex", "-halt-on-error", "paper.tex", cwd=out, errors="replace")
    assert (out / "paper.pdf").stat().st_size > 10000


def test_names_never_steer_a_write_out_of_the_folder(plot, tmp_path):
    result = made_up()
    names = ["../up", str(tmp_path / "root"), "..", "|cat", "-A", "-a", "hierarchy", "roofline", "x" * 999, ""]
    result["probes"] = [{**result["probes"][2], "name": name} for name in names]
    out = plot(result)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["out", "run0.json"]
    assert len({each.name.lower() for each in out.glob("*.svg")}) == len(names) + 2


def test_probe_chooses_by_name_family_or_glob(plot):
    out = plot(made_up(), options="--probe shared --probe *.per_sm")
    assert {each.stem for each in out.glob("*.svg")} == {"shared.conflicts", "shared.tile",
                                                         "global.per_sm"}


@pytest.mark.parametrize("pattern, message", [
    ("global.latancy", "did you mean 'global.latency'?"),
    ("texture", "texture.absent has nothing to draw: needs a newer card"),
])
def test_a_pattern_with_no_figure_is_refused(memstrata, tmp_path, pattern, message):
    done = memstrata("plot", save(tmp_path / "run.json", made_up()), "-o", "out", "--probe", pattern)
    assert done.returncode == 2 and message in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("curves, points, value, message", [
    (257, 1, 1, "more than 256 series"), (2, 50001, 1, "more than 100000 points"),
    (1, 1, 1e200, "too large to draw"),
])
def test_what_is_past_a_limit_is_refused(memstrata, tmp_path, curves, points, value, message):
    curve = series("y", "B", range(points), lambda x: value)
    result = {**made_up(), "probes": [probe("big", {"name": "x", "unit": ""}, [curve] * curves)]}
    done = memstrata("plot", save(tmp_path / "run.json", result), "-o", "out")
    assert done.returncode == 2 and message in done.stderr


def odd_probe(name, chance):
    """Any hint with any scale, and values that are absent, equal, zero, negative or extreme."""
    def numbers(count):
        scale = chance.choice([1, 1, 1e-9, 1e12, 1e90, 1e-300])
        return [scale * chance.choice([0, 1, -1, chance.random(), 2 ** chance.randrange(20)][kind:])
                for kind in [chance.randrange(5)] * count]

    def unit():
        return chance.choice(["B", "B/s", "s", "cycles", "ratio", "fraction", "count", "", "warps"])

    axis = {"name": "x", "unit": unit(), "scale": chance.choice(["linear", "log", "category"]),
            "labels": ["long label " * (i % 9) + str(i) for i in range(70)]}
    metric_unit, curves = unit(), []
    for _ in range(chance.choice([1, 2, 5, 16])):
        xs = sorted(set(numbers(chance.choice([1, 2, 9, 70]))))
        xs = range(len(xs)) if axis["scale"] == "category" else xs
        curve = series("y", metric_unit, xs, dict(zip(xs, numbers(len(xs)))).get,
                       params={"a": chance.randrange(3), "b": chance.choice(["u", [1, 2]])},
                       limit=chance.choice([None, *numbers(1)]))
        for point in curve["points"][1:]:
            point.update(chance.choice([{}, {}, {"value": None}, {"low": None}, {"reason": "bad"}]))
        curves.append(curve)
        if chance.random() < 0.2:
            curves.append({**curve, "metric": {**curve["metric"], "name": "z"}})
    marks = [{"label": "mark", "x": x, "y": chance.choice([None, x])} for x in numbers(3)]
    return probe(name, axis, curves, marks=marks,
                 figure=chance.choice(["lines", "bars", "scatter", "map", "tradeoff"]))


@pytest.mark.parametrize("seed, size", enumerate(["column", "wide", "slide"]))
def test_any_probe_gets_a_figure(plot, seed, size):
    chance = random.Random(seed)
    result = {**made_up(), "probes": [odd_probe(f"odd.{i}", chance) for i in range(60)]}
    out = plot(*[result] * (seed + 1), options=f"--size {size}")
    assert all(any(text.startswith("Y") for text in texts(out, f"odd.{i}")) for i in range(60))
