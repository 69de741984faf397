"""memstrata run: how the harness turns samples into points and findings."""

import re

import pytest
from double import points, statuses


def test_a_steady_point_stops_early_and_stands_beside_its_limit(double):
    finding = double.measure("basic.first")["findings"]["basic.first_bandwidth"]
    assert [finding[key] for key in ["value", "low", "high", "limit"]] == [50e9, 50e9, 50e9, 100e9]
    assert points(double.result(), "basic.first")[0]["samples"] == 6


def test_a_figure_above_its_limit_fails_and_is_still_shown(double):
    result = double.measure("basic.first", "--set", "rate=101", code=3)
    finding = result["findings"]["basic.first_bandwidth"]
    assert finding["value"] == 101e9
    assert "above the physical limit" in finding["reason"]
    assert statuses(result) == ["failed"]
    assert (result["device"]["bus_bits"], result["device"]["memory_clock_hz"]) == (400, 1e9)


def test_a_wrong_answer_gives_no_figure(double):
    result = double.measure("special.checked", "--set", "answer=41", code=3)
    finding = result["findings"]["special.checked"]
    assert finding["value"] is None
    assert finding["reason"] == "verification failed: the answer is 41, not 42"


def test_a_noisy_point_stops_and_is_flagged(double):
    [point] = points(double.measure("special.noisy"), "special.noisy")
    assert point["noisy"] and 6 <= point["samples"] <= 200
    assert (point["low"], point["high"]) == (100, 200)


def test_samples_are_kept_only_on_request_and_in_order(double):
    assert "raw" not in points(double.measure("special.noisy"), "special.noisy")[0]
    [point] = points(double.measure("special.noisy", "--keep-samples"), "special.noisy")
    assert len(point["raw"]) == point["samples"]
    assert point["raw"][:4] == [100, 200, 100, 200]


@pytest.mark.parametrize("arguments, shape, value", [([], 3, 10), (["--set", "shape=5,4"], 4, 11),
                                                     (["--set", "shape=0..40"], 3, 10)])
def test_tuning_picks_the_best_and_measures_it_afresh(double, arguments, shape, value):
    [point] = points(double.measure("special.tuned", *arguments), "special.tuned")
    assert (point["facts"]["shape"], point["value"]) == (shape, value)


@pytest.mark.parametrize("timing, iterations", [("outside", 1120), ("itself", 1060), ("difference", 1024)])
def test_iterations_grow_until_a_sample_is_long_enough(double, timing, iterations):
    [point] = points(double.measure("special.calibrated", f"--set=timing={timing}"), "special.calibrated")
    assert point["facts"]["iterations"] == pytest.approx(iterations, abs=1)
    # Only the short launches, of 1 and 64 iterations, are dropped.
    assert (point["samples"], point["facts"]["launches"]) == (6, 8)


def test_a_step_is_bisected(double):
    curve = points(double.measure("special.step"), "special.step")
    sizes = [point["x"] for point in curve]
    assert sizes == sorted(set(sizes)) and len(sizes) < 20
    assert all(size % 128 == 0 for size in sizes)
    below = max(point["x"] for point in curve if point["value"] == 30)
    above = min(point["x"] for point in curve if point["value"] == 200)
    assert below <= 40000 < above < 1.04 * below


def test_the_users_own_points_are_not_refined(double):
    result = double.measure("special.step", "--set", "span=64K,32K,64K")
    assert [point["x"] for point in points(result, "special.step")] == [32768, 65536]
    assert result["probes"]["special.step"]["settings"] == {"span": [32768, 65536]}


def test_a_probe_brings_the_one_that_it_needs(double):
    result = double.measure("special.dependent", "--set", "rate=70")
    assert list(result["probes"]) == ["basic.first", "special.dependent"]
    assert result["findings"]["special.dependent"]["value"] == 70


def test_a_probe_for_newer_gpus_is_skipped_with_its_reason(double):
    result = double.measure("basic.first", "special.newer")
    assert statuses(result) == ["ok", "skipped"]
    assert result["findings"]["special.newer"]["reason"] == "it needs thread block clusters, which this GPU lacks"


def test_a_point_is_the_same_alone_as_in_the_whole_run_and_follows_the_seed(double):
    def point(*arguments):
        return points(double.measure(*arguments), "basic.last")[0]

    assert point("basic.last") == point() != point("basic.last", "--seed", "2")


def test_refused_pinning_skips_only_the_large_point(double):
    result = double.measure("special.pinned", MAX_PINNED_BYTES=20 << 20)
    small, large = points(result, "special.pinned")
    assert small["value"] and large["value"] is None
    assert large["reason"] == "128 MiB of pinned memory is not available: the system refused it"


@pytest.mark.parametrize("arguments, settings", [([], {"FREE_BYTES": 300 << 20}),
                                                 (["--max-memory", "256M"], {})])
def test_a_size_beyond_the_memory_is_skipped_with_its_reason(double, arguments, settings):
    result = double.measure("basic.first", "--set", "size=64M,1G,1000T", *arguments, **settings)
    assert [point["value"] for point in points(result, "basic.first")] == [50e9, None, None]
    assert re.fullmatch(r"1 GiB of device memory is not available: 2\d\d MiB is free to use",
                        points(result, "basic.first")[1]["reason"])


@pytest.mark.parametrize("gib", [5, 7])
def test_a_size_that_fits_the_free_memory_is_measured_even_past_4_gib(double, gib):
    result = double.measure("basic.first", "--set", f"size={gib}G", FREE_BYTES=16 << 30)
    [point] = points(result, "basic.first")
    assert (point["x"], point["value"]) == (gib << 30, 50e9)


def test_a_slow_hosts_launches_stay_out_of_the_gpus_time(double):
    result = double.measure("special.queued", "--set", "call_us=1,12,60")
    assert [point["value"] for point in points(result, "special.queued")] == pytest.approx([1000] * 3)


def test_a_spread_point_outlasts_a_busy_moment(double):
    earlier = ["basic", "special.tuned", "special.step", "special.calibrated", "special.checked"]
    [point] = points(double.measure(*earlier, "special.spread", "--set", "turn=7"), "special.spread")
    assert (point["value"], point["high"]) == (100, 100)


def test_a_spread_point_outlasts_a_host_that_is_mostly_busy(double):
    earlier = ["basic", "special.tuned", "special.step", "special.calibrated", "special.checked"]
    [point] = points(double.measure(*earlier, "special.spread", "--set", "quiet=3"), "special.spread")
    assert point["value"] == 100


def test_what_other_probes_spoil_is_sampled_before_them(double):
    found = points(double.measure("basic", "special.tuned", "special.fresh", "--set=turn=97..99"), "special.fresh")
    assert [(point["value"], point["high"]) for point in found] == [(100, 100), (100, 100), (1000, 1000)]


def test_a_shuffled_run_keeps_each_probe_after_the_one_that_it_needs(double, monkeypatch):
    orders = set()
    for seed in range(8):
        monkeypatch.setenv("MEMSTRATA_SHUFFLE", str(seed))
        names = list(double.measure("basic", "special.dependent")["probes"])
        assert names.index("basic.first") < names.index("special.dependent")
        orders.add(tuple(names))
    assert len(orders) > 1 and len({frozenset(order) for order in orders}) == 1


def test_a_disturbed_point_of_a_judged_finding_is_measured_again(double):
    [point] = points(double.measure("special.disturbed"), "special.disturbed")
    assert point["value"] == 100 and "noisy" not in point


def test_a_nominal_limit_follows_the_clock_of_its_own_samples(double):
    result = double.measure("special.clocked")
    assert [point["limit"] for point in points(result, "special.clocked")] == [128 * 600e6, 128 * 1500e6]
    finding = result["findings"]["special.clocked"]
    assert finding["value"] / finding["limit"] == pytest.approx(0.75)


def test_only_a_presets_points_are_fitted_to_the_device(double):
    result = double.measure("special.clocked", "--set", "mhz=1600,1700")
    assert [point["x"] for point in points(result, "special.clocked")] == [1600, 1700]


@pytest.mark.parametrize("first, kept", [(100, 100), (200, 100), (900, 700)])
def test_a_disturbed_curve_is_swept_again_twice_at_most(double, first, kept):
    [point] = points(double.measure("special.settling", "--set", f"first={first}"), "special.settling")
    assert point["value"] == kept
