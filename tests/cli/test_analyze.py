"""`analyze` derives findings from stored curves. Replaying recorded runs runs every derive hook."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORDED = sorted(ROOT.glob("reports/reference/*.json"))
RELEASED = ROOT / "tests/fixtures/released/0.1.0/h100.json"
KIB, MIB = 1 << 10, 1 << 20


@pytest.fixture
def analyze(memstrata, tmp_path):
    def run(result):
        (tmp_path / "in.json").write_text(json.dumps(result))
        done = memstrata("analyze", "in.json", "-o", "-")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def load(path=RELEASED):
    return json.loads(path.read_text())


def findings(result):
    return {finding["id"]: finding for finding in result["findings"]}


def probe(result, name):
    return next(entry for entry in result["probes"] if entry["name"] == name)


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_a_recorded_run_gives_its_own_findings_again(analyze, path):
    stored = findings(load(path))
    again = findings(analyze({**load(path), "findings": []}))
    assert list(again) == list(stored)
    for name, finding in stored.items():
        # Curves are stored with seven digits, which a small difference of two points magnifies.
        numbers = {key: pytest.approx(finding[key], rel=1e-3) for key in ("value", "low", "high", "limit")
                   if finding.get(key) is not None}
        # Tolerances and wording do not come from the curves, and may have changed since.
        current = {key: again[name][key] for key in ("tolerance", "tolerance_other_card", "title", "advice")
                   if key in again[name]}
        assert again[name] == {**finding, **numbers, **current}


def test_an_old_file_gains_the_corrected_inference(analyze):
    found = findings(analyze(load()))
    assert [found[f"{cache}.capacity"]["value"] for cache in ("l1", "texture", "constant")] == [
        240 * KIB, 240 * KIB, 2 * KIB]
    assert found["tlb.reach"]["value"] == 256 * MIB
    assert 1100 < found["dram.loaded_latency"]["value"] < 1713
    assert "limit" not in found["l2.read_bandwidth"]
    texture = found["texture.read_bandwidth"]
    assert texture["value"] / texture["limit"] == pytest.approx(0.996, abs=0.002)


@pytest.mark.parametrize("name, cause", [
    ("l2.far_latency", "global.sides"), ("global.vector_gain", "run it again"),
    ("sm.read_bandwidth", "run it again"), ("sync.pipe_throughput", "one pipe")])
def test_what_an_old_curve_cannot_give_is_null_with_a_reason(analyze, name, cause):
    finding = findings(analyze(load()))[name]
    assert finding["value"] is None and cause in finding["reason"]


def test_no_finding_and_no_probe_is_lost(analyze):
    stored, again = load(), analyze(load())
    assert set(findings(stored)) <= set(findings(again))
    assert [each["name"] for each in again["probes"]] == [each["name"] for each in stored["probes"]]
    assert probe(again, "global.latency")["series"] == probe(stored, "global.latency")["series"]
    assert probe(again, "global.latency")["measured_version"] == 1
    assert findings(again)["shared.capacity"]["value"] == 228 * KIB


def test_a_level_has_one_latency_in_figure_and_table(analyze):
    result = analyze(load())
    labelled = {mark["y"] for mark in probe(result, "global.latency")["marks"] if "y" in mark}
    assert {findings(result)[f"{level}.latency"]["value"] for level in ("l1", "l2", "dram")} < labelled


def test_analyzing_twice_changes_nothing(analyze):
    once = analyze(load())
    assert findings(analyze(once)).keys() == findings(once).keys()
    for name, finding in findings(analyze(once)).items():
        assert finding["value"] == pytest.approx(findings(once)[name]["value"], rel=1e-3), name


@pytest.mark.parametrize("path", [RELEASED, RECORDED[0]], ids=["released", "recorded"])
def test_no_device_fact_but_the_name_is_needed(analyze, path):
    whole = findings(analyze(load(path)))
    bare = findings(analyze({**load(path), "device": {"name": "any"}}))
    assert {name: each["value"] for name, each in bare.items()} == {
        name: each["value"] for name, each in whole.items()}


def test_a_size_that_contradicts_the_driver_says_so(analyze):
    result = load()
    result["device"]["l2_bytes"] *= 2
    capacity = findings(analyze(result))["l2.capacity"]
    assert capacity["value"] < 55 * MIB and "contradicts" in capacity["remark"]


@pytest.mark.parametrize("name, keep, finding", [
    ("global.sm_scaling", lambda x: x <= 10 or x >= 128, "dram.saturating_sms"),
    ("global.loaded_latency", lambda x: x <= 3, "dram.loaded_latency"),
    ("global.sm_latency", lambda x: x < 4, "sm.slowest"),
    ("transfer.host", lambda x: x <= 64 * KIB, "pinned.half_peak_size"),
    ("pattern.transpose", lambda x: x < 8192, "transpose.naive")])
def test_a_sweep_that_misses_the_answer_gives_none(analyze, name, keep, finding):
    result = load(RECORDED[0])
    assert findings(analyze(result))[finding]["value"]
    for series in probe(result, name)["series"]:
        series["points"] = [point for point in series["points"] if keep(point["x"])]
    derived = findings(analyze(result))[finding]
    assert derived["value"] is None and derived["reason"]


def test_a_skipped_count_of_sms_does_not_hide_the_count_that_saturates(analyze):
    result = load(RECORDED[0])
    for series in probe(result, "global.sm_scaling")["series"]:
        series["points"].append({"x": 200, "value": None, "reason": "it lies beyond this GPU's limits"})
    assert findings(analyze(result))["dram.saturating_sms"]["value"] == findings(result)["dram.saturating_sms"]["value"]


def test_a_footprint_that_a_large_cache_helps_is_not_called_dram(analyze):
    result = load()
    for point in probe(result, "transfer.device")["series"][0]["points"]:
        if point["x"] == 256 * MIB:
            point["facts"]["served_by"] = "cache and dram"
        if point["x"] == 512 * MIB:
            larger = point["value"]
    assert findings(analyze(result))["transfer.d2d_bandwidth"]["value"] == larger


@pytest.mark.parametrize("points", [0, 1, 2])
def test_curves_with_next_to_no_points_give_reasons(analyze, points):
    result = load(RECORDED[0])
    for each in result["probes"]:
        for series in each["series"]:
            del series["points"][points:]
    assert all(each["value"] is not None or each["reason"] for each in analyze(result)["findings"])


def test_an_unknown_probe_keeps_its_findings(analyze):
    result = load()
    probe(result, "register.latency")["name"] = findings(result)["register.latency"]["probe"] = "mine.own"
    assert findings(analyze(result))["register.latency"]["value"] == findings(result)["register.latency"]["value"]


def test_no_measurement_is_replaced(memstrata, tmp_path):
    (tmp_path / "a.json").write_text(RELEASED.read_text())
    done = memstrata("analyze", "a.json", "-o", "a.json")
    assert done.returncode == 2 and "a.json" in done.stderr
    assert (tmp_path / "a.json").read_text() == RELEASED.read_text()


def test_a_baseline_is_refused(memstrata):
    assert memstrata("baseline", *ROOT.glob("tests/fixtures/runs/idle/h100-?.json"), "-o", "b.json").returncode == 0
    done = memstrata("analyze", "b.json", "-o", "c.json")
    assert done.returncode == 2 and "baseline" in done.stderr


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_no_figure_from_a_cache_gets_the_limit_of_dram(analyze, path):
    for finding in analyze(load(path))["findings"]:
        if finding["value"] and finding.get("limit") and not finding["limit_nominal"]:
            assert finding["value"] <= finding["limit"], finding["id"]


WRITTEN_BY_0_2 = ROOT / "tests/fixtures/released/0.2.0/h200.json"


@pytest.mark.parametrize("name", ["global.row_gather", "global.row_scatter"])
def test_random_rows_lose_the_limit_that_assumed_hits_in_l2(analyze, name):
    result = analyze(load(WRITTEN_BY_0_2))
    finding = findings(result)[f"{name}_bandwidth"]
    assert finding["value"] and "limit" not in finding
    for series in probe(result, name)["series"]:
        assert series.get("limit") is None
        assert {point["facts"]["served_by"] for point in series["points"]} == {"cache and dram"}


@pytest.mark.parametrize("path", [RELEASED, WRITTEN_BY_0_2], ids=["0.1.0", "0.2.0"])
def test_old_reads_above_l2s_rate_are_named_as_merged(analyze, path):
    curves = probe(analyze(load(path)), "global.bandwidth")
    served_by = {point["x"]: point["facts"]["served_by"] for point in curves["series"][0]["points"]}
    assert [served_by[size] for size in (64 * KIB, 512 * KIB, 16 * MIB)] == [
        "nearer cache", "cache and merged loads", "cache"]
    assert "merged" in [mark["label"] for mark in curves["marks"]]


def test_an_old_graph_time_stands_only_if_no_probe_ran_before_it(analyze):
    result = load(WRITTEN_BY_0_2)
    found = findings(analyze(result))
    assert found["launch.graph_time"]["value"] is None and "run it again" in found["launch.graph_time"]["reason"]
    assert found["launch.wait_time"]["value"]
    alone = {**result, "probes": [probe(result, "launch.overhead")], "findings": []}
    assert findings(analyze(alone))["launch.graph_time"]["value"] == findings(result)["launch.graph_time"]["value"]
