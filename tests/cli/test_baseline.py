"""baseline, on made-up results and on changed copies of a real one."""

import itertools
import json
import random
import resource
import signal

import pytest
from gate_runs import (drop, healthy, move_clock, named, not_passed, probe_named, real_run,
                       save_all, scale, scale_all)

READ = "dram.read_bandwidth"


@pytest.fixture
def merge(memstrata, tmp_path):
    seeds = itertools.count()

    def run(results, *options):
        for result in results:
            result["run"]["seed"] = next(seeds)
        return memstrata("baseline", *save_all(tmp_path, results), "-o", "base.json", *options)

    return run


@pytest.fixture
def merged(tmp_path):
    return lambda: json.loads((tmp_path / "base.json").read_text())


@pytest.fixture
def verdict(memstrata, tmp_path):
    return lambda new: memstrata("compare", "base.json", *save_all(tmp_path, [new])).returncode


def runs(name, *factors):
    return [scale(healthy(), name, factor) for factor in factors]


def test_it_holds_the_median_and_the_range(merge, merged):
    results = runs(READ, 1.002, 0.996, 1)
    for result, value in zip(results, (31, 29, 35)):
        probe_named(result, "global.latency")["series"][0]["points"][0]["value"] = value
    probe_named(results[1], "global.bandwidth")["series"].reverse()
    done = merge(results)
    assert (done.returncode, done.stderr) == (0, "")
    found = named(merged(), READ)
    assert [found[key] for key in ("low", "value", "high")] == [1.992e12, 2e12, 2.004e12]
    assert merged()["run"]["merged_runs"] == found["samples"] == 3
    point = probe_named(merged(), "global.latency")["series"][0]["points"][0]
    assert [point[key] for key in ("low", "value", "high", "samples")] == [29, 31, 35, 3]
    point = probe_named(merged(), "global.bandwidth")["series"][0]["points"][0]
    assert point["low"] == point["high"] == 25e12


def test_the_gate_knows_the_spread_between_runs(merge, verdict):
    merge(runs(READ, 0.98, 0.99, 1, 1.01, 1.02))
    assert [verdict(new) for new in runs(READ, 0.98, 0.975, 0.96)] == [0, 0, 1]


def test_one_bad_run_does_not_widen_the_gate(merge, verdict):
    done = merge(runs(READ, 1, 1.001, 0.999, 0.95, 1))
    assert f"{READ} of run3.json is -5.00%" in done.stderr
    assert verdict(*runs(READ, 0.98)) == 1


def test_a_gate_that_the_spread_makes_wide_is_announced(merge):
    assert f"{READ} varies so much" in merge(runs(READ, 1, 0.95)).stderr


def test_a_halved_link_fails_among_transfers_that_jump(merge, verdict):
    name = "pinned.h2d_bandwidth"
    merge(runs(name, 1, 0.8, 1, 0.8))
    assert [verdict(new) for new in runs(name, 1, 0.75, 0.5)] == [0, 0, 1]


def test_several_cards_give_the_tolerance_for_another_card(merge, merged, verdict):
    merge([healthy(0), healthy(1), healthy(0)])
    assert "uuid" not in merged()["device"]
    assert [verdict(new) for new in runs(READ, 0.98, 0.96)] == [0, 1]


def test_a_baseline_can_be_extended(merge, merged):
    merge(runs(READ, 1, 1.001, 1.002))
    merge([merged(), *runs(READ, 1.003, 1.004)])
    assert (named(merged(), READ)["value"], merged()["run"]["merged_runs"]) == (2.004e12, 5)


@pytest.mark.parametrize("founding_runs", [1, 5])
@pytest.mark.parametrize("decline, name", [
    (lambda run, loss: scale_all(run, "dram.*_bandwidth", 1 - loss), READ),
    (lambda run, loss: scale(run, "l2.latency", 1 + loss), "l2.latency"),
    (lambda run, loss: move_clock(run, 1 - 4 * loss), "sm.clock"),
])
def test_extending_it_each_night_does_not_follow_a_decline(merge, memstrata, tmp_path,
                                                           founding_runs, decline, name):
    merge([real_run() for _ in range(founding_runs)])
    for night in range(1, 30):
        path, = save_all(tmp_path, [decline(real_run(night=100 + night), night / 1000)])
        done = memstrata("compare", "base.json", path, "--format=json")
        if done.returncode:
            break
        assert memstrata("baseline", "base.json", path, "-o", "base.json").returncode == 0
    assert done.returncode == 1 and night > 9 and name in not_passed(done)


def test_no_extension_passes_what_the_baseline_failed(merge, merged, verdict):
    dice = random.Random(3)
    merge(runs(READ, 1, 1.001, 0.999))
    for _ in range(12):
        added = runs(READ, *(dice.uniform(0.95, 1.05) for _ in range(3)))
        added.insert(dice.randrange(4), merged())
        assert merge(added).returncode == 0
        assert verdict(*runs(READ, 0.989)) == 1


def test_an_extension_says_what_it_holds_back(merge, merged):
    merge([healthy()])
    assert f"{READ} keeps its value" in merge([merged(), *runs(READ, 0.98, 0.98)]).stderr
    assert "tolerances for another card" in merge([merged(), healthy(1)]).stderr


def test_runs_at_different_clocks_do_not_widen_it(merge, merged, verdict):
    assert merge([move_clock(real_run(), factor) for factor in (0.96, 1.02, 1, 0.98, 1.04)]).stderr == ""
    assert merged()["device"]["sm_clock_hz"] == real_run()["device"]["sm_clock_hz"]
    assert [verdict(new) for new in (
        move_clock(real_run(), 0.96), scale(real_run(), "shared.read_bandwidth", 0.98),
        scale(real_run(), "dram.latency", 1.03))] == [0, 1, 1]


def test_a_repeated_run_is_refused_however_it_comes(memstrata, tmp_path):
    first, second = save_all(tmp_path, [real_run(night=1), real_run(night=2)])
    copy = real_run(night=1)
    copy["findings"].reverse()
    (tmp_path / "copy.json").write_text(json.dumps(copy, indent=3, sort_keys=True))
    assert memstrata("baseline", first, second, "-o", "base.json").returncode == 0
    for files in ([first, first], [first, "copy.json"], ["base.json", second], [second, "base.json"],
                  ["base.json", "base.json"]):
        done = memstrata("baseline", *files, "-o", "out.json")
        assert done.returncode == 2 and f"{files[1]} repeats a run that came from {files[0]}" in done.stderr
    assert not (tmp_path / "out.json").exists()


def test_a_waived_failure_gives_it_no_value(merge, merged):
    broken = scale(healthy(), "shared.padding_gain", 0.5)
    probe_named(broken, "shared.tile").update(status="failed")
    assert merge([broken, healthy()], "--ignore", "shared.tile").returncode == 0
    assert named(merged(), "shared.padding_gain")["run_values"] == [32]


def test_a_finding_that_only_later_runs_have_is_kept(merge, merged):
    first = drop(healthy(), READ)
    first["probes"].remove(probe_named(first, "global.bandwidth"))
    first["findings"] = [item for item in first["findings"] if item["probe"] != "global.bandwidth"]
    named(first, "l2.latency").update(value=None, reason="no plateau")
    assert f"{READ} has a sound value in only 1 of 2 runs" in merge([first, healthy()]).stderr
    assert named(merged(), READ)["value"] == 2e12
    assert named(merged(), "l2.latency")["value"] == 250
    assert probe_named(merged(), "global.bandwidth")["series"]


def test_the_other_subcommands_read_it(merge, memstrata):
    merge(runs(READ, 1, 1.001))
    for command in (["show"], ["check"], ["fleet", "run0.json"], ["compare", "run0.json"]):
        assert memstrata(*command, "base.json").returncode == 0


def test_trouble_in_any_run_stays_visible(merge, memstrata):
    hot = healthy()
    hot["device"].update(throttle_reasons=["hw_thermal"], ecc_corrected_new=2, link_width=8)
    capped = healthy()
    capped["device"].update(throttle_reasons=["power_cap"], ecc_corrected_new=99)
    assert merge([healthy(), hot, capped], "--ignore", "throttling,link").returncode == 0
    assert "not passed: throttling, link.width; 2 warnings: ecc, throttling.power_cap" in (
        memstrata("check", "base.json").stdout)


@pytest.mark.parametrize("change, words", [
    (lambda run: run["device"].update(name="Another GPU"), "Another GPU"),
    (lambda run: probe_named(run, "shared.tile").update(version=2), "shared.tile version 2"),
    (lambda run: probe_named(run, "shared.tile").update(status="failed"), "shared.tile failed"),
    (lambda run: named(run, READ).update(unit="GB/s"), "in GB/s"),
    (lambda run: run["run"].update(shared_gpu=True), "shared the GPU"),
    (lambda run: run["run"].update(complete=False), "incomplete"),
    (lambda run: run.update(findings=[]), "no findings"),
])
def test_an_unfit_run_is_refused_and_the_old_baseline_stays(merge, tmp_path, change, words):
    (tmp_path / "base.json").write_text("old")
    odd = healthy()
    change(odd)
    done = merge([healthy(), odd])
    assert done.returncode == 4
    assert "run1.json" in done.stderr and words in done.stderr
    assert (tmp_path / "base.json").read_text() == "old"


@pytest.mark.parametrize("output, words", [("run0.json", "run0.json holds a measurement"),
                                           ("run1.json", "run1.json holds a measurement"),
                                           ("link.json", "link.json holds a measurement"),
                                           ("none/base.json", "folder none does not exist")])
def test_a_bad_output_is_refused(memstrata, tmp_path, output, words):
    paths = save_all(tmp_path, [healthy(0), healthy(1)])
    before = [path.read_bytes() for path in paths]
    (tmp_path / "link.json").symlink_to(paths[0])
    done = memstrata("baseline", paths[0], "-o", output)
    assert (done.returncode, [path.read_bytes() for path in paths]) == (2, before)
    assert words in done.stderr


def test_an_old_baseline_is_replaced_through_its_link_and_keeps_its_mode(merge, tmp_path):
    target = tmp_path / "kept.json"
    target.write_text("old")
    target.chmod(0o640)
    (tmp_path / "base.json").symlink_to(target)
    assert merge([healthy()]).returncode == 0
    assert json.loads(target.read_text())["schema"] == 1 and target.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["base.json", "kept.json", "run0.json"]


def test_a_failed_write_is_reported_and_the_old_baseline_stays(merge, memstrata, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    merge([healthy()])
    before = (tmp_path / "base.json").read_bytes()
    done = memstrata("baseline", "run0.json", "-o", "base.json", preexec_fn=limit_file_size)
    assert done.returncode == 2 and "File too large" in done.stderr
    assert (tmp_path / "base.json").read_bytes() == before
