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


def without_nvml(result, reason="NVML: Driver Not Loaded"):
    """As `run` writes it."""
    facts = result["device"]
    absent = [name for name in facts if name.startswith(("link_", "ecc_", "row_", "throttle_"))]
    facts["unavailable"] = dict.fromkeys([*absent, "page_retirement_pending", "driver"], reason)
    for name in facts["unavailable"]:
        facts.pop(name, None)


def doubled_bus(result):
    result["device"]["bus_bits"] *= 2
    for found in result["findings"]:
        if found["id"].startswith("dram.") and found.get("limit"):
            found["limit"] *= 2


def eight_lanes(result):
    scale_all(result, "pinned.???_bandwidth", 0.5)["device"]["link_width"] = 8


@pytest.mark.parametrize("change, check", [
    (device(ecc_uncorrected_new=3), "ecc"),
    (device(ecc_corrected_new=5000), "ecc"),
    (device(row_remap_failed=True, row_remap_pending=False), "row_remap"),
    (device(row_remap_pending=True), "row_remap"),
    (device(ecc_uncorrected_before=1), "ecc"),
    (device(page_retirement_pending=True), "page_retirement"),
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
    (device(link_replays_new=500), "link.replays"),
    (device(gpu_celsius=88, gpu_slowdown_celsius=90), "temperature"),
    (device(memory_celsius=94, memory_slowdown_celsius=95), "temperature"),
    (without_nvml, "nvml"),
    # A whole delivery may share these, so only the reference shows them.
    (device(ecc=False), "ecc_mode"),
    (device(link_generation=3, link_generation_max=3), "link.generation"),
    (device(link_width=8, link_width_max=8), "link.width"),
    (doubled_bus, "bus_width"),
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


@pytest.fixture
def troubles(memstrata, tmp_path):
    """The outcome of each check that is a warning or worse, and the text of the next steps."""
    def run(result, *options):
        verdict = json.loads(memstrata("check", *save_all(tmp_path, [result]), "--format=json",
                                       *options).stdout)
        return ({case["name"]: case["outcome"] for case in verdict["cases"]
                 if case["outcome"] not in ("passed", "unjudged")}, " ".join(verdict["next_steps"]))

    return run


def of_unknown_model(**facts):
    result = real_run()
    result["device"].update(name="A model with no reference", **facts)
    return result


NO_ECC = dict.fromkeys(["ecc_corrected_new", "ecc_uncorrected_new", "row_remap_failed",
                        "page_retirement_pending"], "NVML: Not Supported")
NO_NVML = dict.fromkeys([*NO_ECC, "throttle_reasons", "link_width"], "NVML: not found")


@pytest.mark.parametrize("facts, warned", [
    pytest.param({"ecc": False, "unavailable": NO_ECC}, False, id="GeForce"),
    pytest.param({"unavailable": NO_ECC}, True, id="ECC on, and not counted"),
    pytest.param({"ecc": False, "unavailable": NO_NVML}, True, id="GeForce without NVML"),
    pytest.param({"unavailable": {"row_remap_failed": "NVML: Not Supported"}}, False, id="T4 in 0.2.0"),
    pytest.param({"mig": True, "unavailable": NO_ECC}, False, id="MIG"),
    pytest.param({"mig": True, "unavailable": NO_NVML | {"driver": "none"}}, True, id="MIG without NVML"),
    pytest.param({"integrated": True, "unavailable": NO_NVML}, False, id="Jetson"),
    pytest.param({"pcie": False, "unavailable": {"link_width": "no link"}}, False, id="Grace"),
    pytest.param({"backend": "opencl", "platform": "AMD", "unavailable": NO_NVML}, False, id="AMD"),
    pytest.param({"backend": "opencl", "platform": "NVIDIA CUDA", "unavailable": NO_NVML}, True,
                 id="NVIDIA through OpenCL"),
])
def test_only_a_card_that_should_answer_is_warned_for_its_silence(troubles, facts, warned):
    assert troubles(of_unknown_model(**facts))[0] == ({"nvml": "warning"} if warned else {})


@pytest.mark.parametrize("facts", [
    {"ecc_uncorrected_before": 0, "ecc_uncorrected_lifetime": 4},
    {"page_retirement_pending": False},
    {"link_replays_new": 8},
    {"gpu_celsius": 87, "gpu_slowdown_celsius": 90},
    {"gpu_celsius": 60, "gpu_slowdown_celsius": 2},
    {"ecc": False, "link_generation": 3, "link_generation_max": 3},
])
def test_what_a_healthy_card_may_show(troubles, facts):
    assert troubles(of_unknown_model(**facts))[0] == {}


@pytest.mark.parametrize("gpu_node, factor, outcome", [
    (1, 0.5, "undecided"), (0, 0.5, "failed"), (None, 0.5, "failed"), (1, 0.03, "failed")])
def test_a_far_numa_node_explains_a_slow_link_but_no_dead_one(troubles, gpu_node, factor, outcome):
    result = scale_all(real_run(), "pinned.???_bandwidth", factor)
    result["host"].update(numa_node=0, gpu_numa_node=gpu_node)
    found, steps = troubles(result)
    assert set(found.values()) == {outcome} and ("drain" in steps) == (outcome == "failed")


def test_compare_does_not_blame_the_card_for_a_far_numa_node(gates):
    codes, outputs = gates(lambda run: scale_all(run, "pinned.???_bandwidth", 0.65)["host"]
                           .update(numa_node=0, gpu_numa_node=1))
    assert codes[:2] == [0, 4] and "NUMA" in outputs[1]


def test_the_advice_for_a_narrow_slot_waives_that_alone(troubles):
    result = real_run()
    eight_lanes(result)
    assert "pass --ignore link.width." in troubles(result)[1]
    assert troubles(result, "--ignore", "link.width")[0] == {}
    result["device"]["link_generation"] = 4
    assert troubles(result, "--ignore", "link.width")[0] == {"link.generation": "failed"}
    result["device"]["link_generation"] = 5
    scale_all(result, "pinned.???_bandwidth", 0.5)
    assert "failed" in troubles(result, "--ignore", "link.width")[0].values()


def test_a_wrong_bus_width_hides_no_slow_dram(troubles):
    result = real_run()
    doubled_bus(result)
    assert "drain" not in troubles(result)[1]
    assert troubles(scale(result, READ, 0.8))[0] == {"bus_width": "warning", f"reference.{READ}": "failed"}


def test_a_wrong_bus_width_of_an_unknown_model_can_be_waived(troubles, tmp_path):
    result = of_unknown_model()
    doubled_bus(result)
    assert "--ignore bus_width" in troubles(result)[1]
    assert troubles(result, "--ignore", "bus_width")[0] == {"dram": "undecided"}
    assert troubles(result, "--ignore", "bus_width", "--reference", tmp_path / "run0.json")[0] == {}
