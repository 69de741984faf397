"""The figures of live runs."""

from statistics import median

import pytest
from bands import CHECKS, curve, probe, value


@pytest.mark.parametrize("check", CHECKS)
def test_default_runs(check, default_runs):
    check(default_runs)


@pytest.mark.parametrize("check", CHECKS)
def test_quick_run(check, quick_run):
    check([quick_run])


@pytest.fixture(scope="module")
def quick_run(measure):
    return measure("--preset", "quick")


def assert_same_findings(result, whole_run):
    judged = [finding for finding in result["findings"] if finding["tolerance"] is not None]
    assert {f["id"]: f["value"] for f in judged} == {
        f["id"]: pytest.approx(value(whole_run, f["id"]), rel=f["tolerance"]) for f in judged}


def test_quick_gives_the_same_findings(quick_run, default_runs):
    assert_same_findings(quick_run, default_runs[0])


def test_the_maps_slices_lie_on_the_side_that_was_searched(default_runs):
    for result in default_runs:
        [probe] = [probe for probe in result["probes"] if probe["name"] == "global.l2_slices"]
        facts = probe["series"][0]["points"][0]["facts"]
        rows, on_first = facts["slice_latencies"], facts["slices_on_first_side"]
        near, far = rows[0].index(min(rows[0])), rows[0].index(max(rows[0]))
        assert [row[near] < row[far] for row in rows] == [i < on_first for i in range(len(rows))]


def test_no_single_stall_decides_a_sample_of_the_tail(default_runs, quick_run):
    for result in [*default_runs, quick_run]:
        [tail] = [finding for finding in result["findings"] if finding["id"] == "dram.latency_p99"]
        assert tail["high"] < 1.25 * tail["low"]


def test_staging_comes_close_to_pinned(default_runs):
    shares = [value(r, "staged.h2d_bandwidth") / value(r, "pinned.h2d_bandwidth") for r in default_runs]
    if default_runs[0]["host"]["cpus"] < 12:
        pytest.skip("staging needs twelve cores")
    assert median(shares) >= 0.85


def test_staging_picks_the_faster_stores(measure):
    def points(*settings):
        # Each size has a search of its own.
        sizes = ",".join(f"{mebibytes}M" for mebibytes in range(225, 257))
        result = measure("transfer.staged", "--preset", "quick", f"--set=transfer.staged.size={sizes}", *settings)
        return [series["points"][0] for series in probe(result, "transfer.staged")["series"]]

    rates = {stores: median(point["value"] for point in points(f"--set=stores={stores}"))
             for stores in ("cached", "uncached")}
    slower, faster = sorted(rates, key=rates.get)
    if rates[faster] < 1.1 * rates[slower]:
        pytest.skip(f"both kinds of stores are about as fast on this host: {rates}")
    picks = [point["facts"]["stores"] for point in points()]
    assert picks.count(faster) >= 0.9 * len(picks)


@pytest.mark.parametrize("lanes, cycles", [
    ([32 * lane for lane in range(32)], 32),
    ([7] * 32, 1),
    ([64, 0, 32] + [1] * 29, 3),
])
def test_a_users_pattern(lanes, cycles, measure):
    result = measure("shared.pattern", "--set", "width=4", "--set", "lanes=" + ",".join(map(str, lanes)))
    assert value(result, "shared.pattern_cycles") == pytest.approx(cycles, rel=0.02)


def test_patterns_are_right_at_any_length(measure):
    lengths = [1, 2, 3, 255, 256, 257, 4095, 4097, 65537, 16777217]
    result = measure("pattern", "--set", "length=" + ",".join(map(str, lengths)), "--set", "side=1,31,33,1000",
                     "--set", "kind=inclusive,exclusive")
    for method in ("simple", "efficient", "cub"):
        scans = curve(result, "pattern.scan", method=method, kind="exclusive")
        assert list(scans) == lengths and all(scans.values())
