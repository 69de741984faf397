"""baseline, on made-up results."""

import json

import pytest
from gate_runs import drop, healthy, named, probe_named, save_all, scale

READ = "dram.read_bandwidth"


@pytest.fixture
def merge(memstrata, tmp_path):
    def run(results):
        return memstrata("baseline", *save_all(tmp_path, results), "-o", "base.json")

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
    done = merge(runs(READ, 1, 1.001, 0.999, 0.7, 1))
    assert f"{READ} of run3.json is -30.00%" in done.stderr
    assert verdict(*runs(READ, 0.98)) == 1


def test_a_gate_that_the_spread_makes_wide_is_announced(merge):
    assert f"{READ} varies so much" in merge(runs(READ, 1, 0.8)).stderr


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
    merge([healthy(), hot, healthy()])
    assert "not passed: throttling, link.width; 1 warning: ecc" in memstrata("check", "base.json").stdout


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


@pytest.mark.parametrize("output, words", [("run0.json", "overwrite the input"),
                                           ("link.json", "overwrite the input"),
                                           ("none/base.json", "folder none does not exist")])
def test_a_bad_output_is_refused(memstrata, tmp_path, output, words):
    path, = save_all(tmp_path, [healthy()])
    before = path.read_bytes()
    (tmp_path / "link.json").symlink_to(path)
    done = memstrata("baseline", path, "-o", output)
    assert (done.returncode, path.read_bytes()) == (2, before)
    assert words in done.stderr


def test_an_old_baseline_is_replaced_through_its_link_and_keeps_its_mode(merge, tmp_path):
    target = tmp_path / "kept.json"
    target.write_text("old")
    target.chmod(0o640)
    (tmp_path / "base.json").symlink_to(target)
    assert merge([healthy()]).returncode == 0
    assert json.loads(target.read_text())["schema"] == 1 and target.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["base.json", "kept.json", "run0.json"]


def test_a_full_disk_is_reported(memstrata, tmp_path):
    done = memstrata("baseline", *save_all(tmp_path, [healthy()]), "-o", "/dev/full")
    assert done.returncode == 2 and "No space left" in done.stderr
