"""How several runs share a figure, and what probes ask of theirs."""

import json
import re

import pytest
from drawn_runs import KIB, MIB, made_up, probe, series
from plotting import plot, texts  # noqa: F401

SIZES = {"name": "size", "unit": "B", "scale": "log"}


def runs_of(*params):
    curves = [series("rate", "B/s", (KIB, MIB), lambda x, i=i: 1e9 * (i + 1), params=each)
              for i, each in enumerate(params)]
    return [{**made_up(name), "probes": [probe("new", SIZES, curves)], "findings": []} for name in "AB"]


def test_series_of_one_parameter_share_a_panel_and_a_run_has_one_colour(plot):
    out = plot(*runs_of(*[{"share": share} for share in range(5)]))
    script = (out / "new.gp").read_text()
    assert "multiplot" not in script
    assert re.findall(r"set style line \d+ linecolor rgb colour\((\d)", script) == [*"1111122222"]
    assert {"A", "B", "share 0", "share 4"} <= set(texts(out, "new"))


def test_the_last_parameter_makes_the_panels(plot):
    out = plot(*runs_of(*[{"memory": memory, "way": way} for memory in ("pageable", "pinned") for way in ("up", "down")]))
    assert re.findall(r"set label 9999 '(\w+)'", (out / "new.gp").read_text()) == ["up", "down"]


def test_equal_maps_are_drawn_once(plot):
    odd = made_up("C")
    odd["probes"][0]["series"][0]["points"][1]["value"] *= 1.1
    shown = texts(plot(made_up("A"), odd, made_up("B"), options="--probe shared.conflicts"), "shared.conflicts")
    assert {"A = B, within 3%", "C"} <= set(shown) and "B" not in shown


def test_the_range_that_a_cache_serves_is_shaded(plot):
    result = made_up()
    for point in result["probes"][3]["series"][0]["points"]:
        point["facts"] = {"served_by": "cache" if point["x"] <= 16 * MIB else "dram"}
    out = plot(result, options="--probe global.bandwidth")
    assert "served by L2" in texts(out, "global.bandwidth")
    least, most = re.search(r"rectangle from (\S+), graph 0 to (\S+),", (out / "global.bandwidth.gp").read_text()).groups()
    assert 128 * KIB < float(least) < 256 * KIB and float(most) == pytest.approx(16 * MIB)


def test_bars_far_beyond_a_limit_get_a_panel_and_a_scale_of_their_own(plot):
    curves = [series("rate", "B/s", (0, 1), lambda x: 3e13, params={"level": "near"}),
              series("rate", "B/s", (0, 1), lambda x: 2e12, params={"level": "far"}, limit=3e12)]
    axis = {"name": "kind", "unit": "", "scale": "category", "labels": ["a", "b"]}
    assert {"near", "far", "20000", "1000"} <= set(texts(plot({**made_up(), "probes": [probe("new", axis, curves)]}), "new"))


@pytest.mark.parametrize("kinds, labels", [((0, 1), 0), ((0,), 1)])
def test_a_row_that_one_panel_lacks_says_so(plot, kinds, labels):
    curves = [series("rate", "B/s", (0, 1), lambda x: 3e13, params={"level": "near"}),
              series("rate", "B/s", kinds, lambda x: 2e12, params={"level": "far"}, limit=3e12)]
    axis = {"name": "kind", "unit": "", "scale": "category", "labels": ["a", "b"]}
    out = plot({**made_up(), "probes": [probe("new", axis, curves)]})
    assert texts(out, "new").count("not measured") == labels


def test_recorded_runs_show_what_was_inferred_and_fit_a_page(memstrata, plot, root, tmp_path):
    runs = []
    for name in ("h100", "h200"):
        assert memstrata("analyze", root / f"reports/reference/{name}.json", "-o", f"{name}.json").returncode == 0
        runs.append(json.loads((tmp_path / f"{name}.json").read_text()))
    out = plot(*runs)
    assert {"L1 line: 128 B", "L2 line: 128 B"} <= set(texts(out, "global.line"))
    assert {"L1 sector: 32 B", "L2 sector: 32 B", "L2 fetch: 64 B"} <= set(texts(out, "global.sector"))
    assert {"L1", "L2", "DRAM"} <= {text.split(":")[0] for text in texts(out, "global.bandwidth")}
    assert float(re.search(r"set yrange \[([\d.]+)", (out / "global.tlb.gp").read_text())[1]) > 250
    for script in out.glob("*.gp"):
        text = script.read_text()
        assert float(re.search(r"height_in = ([\d.]+)", text)[1]) <= 8.51, script.name
        assert "multiplot" in text or text.count("\n") <= 60, script.name
