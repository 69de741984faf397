"""One rule for health: check, compare and baseline say the same of each changed copy of a real run."""

import json

import pytest
from gate_runs import (move_clock, named, probe_named, real_run, released_run, save_all, scale,
                       scale_all)

READ = "dram.read_bandwidth"


@pytest.fixture
def gates(memstrata, tmp_path):
    """The exit codes and outputs of check, of compare with the run on either side, and of baseline."""
    def run(change, *options):
        changed = real_run(night=2)
        change(changed)
        good, odd = save_all(tmp_path, [real_run(), changed])
        done = [memstrata(*command, *options) for command in (
            ["check", odd], ["compare", good, odd], ["compare", odd, good],
            ["baseline", good, odd, "-o", "base.json"])]
        return [each.returncode for each in done], [each.stdout + each.stderr for each in done]

    return run


def device(**facts):
    return lambda result: result["device"].update(facts)


def failed_probe(result):
    probe_named(result, "sync.atomics").update(status="failed", reason="verification failed")


def eight_lanes(result):
    scale_all(result, "pinned.???_bandwidth", 0.5)["device"]["link_width"] = 8


@pytest.mark.parametrize("change, check", [
    (device(ecc_uncorrected_new=3), "ecc"),
    (device(ecc_corrected_new=5000), "ecc"),
    (device(row_remap_failed=True, row_remap_pending=False), "row_remap"),
    (device(row_remap_pending=True), "row_remap"),
    (device(gpu_error="requires_reset"), "gpu"),
    (device(gpu_error="lost"), "gpu"),
    *((device(throttle_reasons=["power_cap", reason]), "throttling") for reason in (
        "power_brake", "hardware_slowdown", "hardware_thermal", "software_thermal")),
    (device(link_generation=3), "link"),
    (eight_lanes, "link"),
    (lambda run: scale(run, "pinned.h2d_bandwidth", 0.04), "link"),
    (lambda run: scale(run, "pinned.d2h_bandwidth", 0.04), "link"),
    (lambda run: scale_all(run, "dram.*_bandwidth", 0.5), "dram"),
    (lambda run: scale_all(run, "dram.*_bandwidth", 0.8), "reference"),
    (lambda run: scale_all(run, "l2.*_bandwidth", 0.5), "reference"),
    (lambda run: scale(run, READ, 3), READ),
    (lambda run: scale(run, "dram.latency", 0), "dram.latency"),
    (lambda run: scale(run, "l2.read_bandwidth", -1), "l2.read_bandwidth"),
    (failed_probe, "sync.atomics"),
    (lambda run: run["run"].update(complete=False, error="the time limit ran out"), "complete"),
])
def test_a_fault_stops_every_gate_until_it_is_waived(gates, change, check):
    codes, outputs = gates(change)
    assert codes == [1, 1, 4, 4]
    assert all(check in output and "What to do next" in output for output in outputs[:3])
    assert "run1.json is not a sound run" in outputs[3]
    codes, _ = gates(change, "--ignore", check)
    assert (codes[0], codes[3]) == (0, 0)


@pytest.mark.parametrize("change, check", [
    (device(throttle_reasons=["power_cap"]), "power_cap"),
    (device(ecc_corrected_new=1), "ecc"),
    (device(display_active=True), "display"),
    (lambda run: move_clock(run, 0.92), "clock"),
])
def test_a_warning_passes_unless_strict(gates, change, check):
    codes, outputs = gates(change)
    assert codes == [0, 0, 0, 0]
    assert all("1 warning" in output and check in output for output in outputs[:2])
    assert gates(change, "--strict")[0] == [1, 1, 0, 4]
    assert gates(change, "--strict", "--ignore", check)[0] == [0, 0, 0, 0]


@pytest.mark.parametrize("change, words", [
    (lambda run: run["run"].update(shared_gpu=True), "another process"),
    (device(mps_clients=2), "MPS"),
])
def test_a_shared_gpu_is_undecided(gates, change, words):
    codes, outputs = gates(lambda run: change(scale(run, READ, 0.5)))
    assert codes == [4, 4, 4, 4] and all(words in output for output in outputs)


def test_dram_without_a_value_passes_no_gate(gates):
    codes, outputs = gates(lambda run: named(run, READ).update(value=None, reason="no memory"))
    assert codes == [4, 1, 4, 4] and all(READ in output for output in outputs)


def test_a_far_lower_clock_is_a_warning_alone_and_a_failure_against_a_base(gates):
    codes, outputs = gates(lambda run: move_clock(run, 0.6))
    assert codes[:2] == [0, 1] and "1 warning: clock" in outputs[0] and "sm.clock" in outputs[1]


@pytest.mark.parametrize("facts", [{"pcie": False}, {"integrated": True}])
def test_there_is_no_link_check_without_a_link(gates, facts):
    codes, outputs = gates(lambda run: scale_all(run, "pinned.???_bandwidth", 0.1)["device"]
                           .update(facts, link_width=1))
    assert codes[0] == 0 and "not behind a PCIe link" in outputs[0]


def test_only_leaves_out_a_failed_probe_but_no_fault_of_the_device(memstrata, tmp_path):
    def exit_code(change):
        new = real_run()
        change(new)
        return memstrata("compare", *save_all(tmp_path, [real_run(), new]), "--only=dram").returncode

    assert (exit_code(failed_probe), exit_code(device(ecc_uncorrected_new=1))) == (0, 1)


@pytest.mark.parametrize("last_probe, complete", [
    ({}, "passed"),
    ({"status": "skipped", "reason": "not run: interrupted"}, "failed"),
    ({"status": "skipped", "reason": "the run was stopped"}, "failed"),
    ({"status": "failed", "reason": "unfinished: the time limit of 9 s ran out"}, "failed"),
    ({"section": "Only later versions write this"}, "failed"),
])
def test_an_old_run_is_complete_if_only_a_probe_failed(memstrata, tmp_path, last_probe, complete):
    result = released_run("0.1.0")
    failed_probe(result)
    result["run"]["complete"] = False
    result["probes"][-1].update(last_probe)
    verdict = json.loads(memstrata("check", *save_all(tmp_path, [result]), "--format=json").stdout)
    assert [case["outcome"] for case in verdict["cases"] if case["name"] == "complete"] == [complete]


def test_a_gpu_that_did_not_open_is_a_fault_with_its_error(memstrata, tmp_path):
    result = {"schema": 1, "device": {"name": "unknown GPU"}, "findings": [], "probes": [],
              "run": {"complete": False, "error": "the driver is too old"}}
    good, dead = save_all(tmp_path, [real_run(), result])
    for command in (["check"], ["compare", good]):
        done = memstrata(*command, dead)
        assert done.returncode == 1 and "the driver is too old" in done.stdout
