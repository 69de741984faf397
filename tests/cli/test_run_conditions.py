"""memstrata run: the state of the GPU and its host, and what else uses them."""

import ctypes
import os
import platform

import pytest
from double import points, statuses


def test_a_healthy_gpu_has_every_fact_and_no_warning(double):
    result = double.measure("basic", NVLINKS="11")
    assert not result["run"].get("shared_gpu") and not result["run"].get("warnings")
    facts = {"driver": "999.1", "link_generation": 4, "link_width_max": 16, "sm_clock_hz": 1e9,
             "throttle_reasons": [], "ecc_corrected_new": 0, "unavailable": {}, "pcie": True,
             "integrated": False, "display_active": False, "mps_clients": 0,
             "row_remap_pending": False, "row_remap_failed": False, "sm_clock_low_hz": 1e9,
             "sm_clock_high_hz": 1e9, "registers_per_sm": 65536, "shared_bytes_per_sm": 102400}
    assert "gpu_error" not in result["device"] and "error" not in result["run"]
    assert result["host"]["gpus"] == 1
    assert {name: result["device"][name] for name in facts} == facts


@pytest.mark.parametrize("settings", [
    {"PROCESSES": 2},
    {"GAPS": 2, "NVML": "no_start"},
    {"MPS": 1, "MPS_CLIENTS": 2},
    {"DISPLAY": 1, "MPS_CLIENTS": 1},
    {"DISPLAY": 1, "GAPS": 2},
])
def test_a_shared_gpu_is_recorded_and_passes_no_gate(double, memstrata, settings):
    done = double.run("basic", "-qo", double.output, **settings)
    assert "warning: another process used the GPU" in done.stderr
    assert double.result()["run"]["shared_gpu"] and not double.result()["run"]["warnings"]
    # The double's link is narrower than its slot, which would fail the gate by itself.
    assert memstrata("compare", double.output, double.output, "--ignore", "link.width").returncode == 4


@pytest.mark.parametrize("settings, others", [
    ({"MPS": 1, "MPS_CLIENTS": 1, "PROCESSES": 2}, 0),
    ({"MPS": 1, "MPS_CLIENTS": 0}, 0),
    ({"MPS": 1, "MPS_CLIENTS": 3}, 2),
    ({"MPS": 0, "MPS_CLIENTS": 3}, 3),
])
def test_only_other_mps_clients_count(double, settings, others):
    result = double.measure("basic", **settings)
    assert (result["device"]["mps_clients"], result["run"]["shared_gpu"]) == (others, others > 0)


DESKTOP = {"GAPS": 2, "GAP_US": 150, "PROCESSES": 3}


def test_a_gpu_that_drives_a_display_is_measured_with_a_warning(double):
    done = double.run("basic", "-qo", double.output, DISPLAY=1, **DESKTOP)
    assert done.returncode == 0 and "warning: the GPU also drives a display" in done.stderr
    device = double.result()["device"]
    assert device["display_active"] and device["time_slices_lost"] >= 6
    assert 0.01 < device["time_lost_share"] < 0.1
    assert not double.result()["run"]["shared_gpu"]


@pytest.mark.parametrize("probe, settings, shared", [
    ("special.noisy", {"DISPLAY": 1, **DESKTOP}, True),
    ("special.noisy", {"DISPLAY": 1}, False),
    ("basic", {"INTEGRATED": 1, "NVML": "no_start", **DESKTOP}, False),
    ("basic", {"NVML": "no_start", **DESKTOP}, True),
])
def test_a_display_disturbs_only_if_it_takes_time_and_samples_scatter(double, probe, settings, shared):
    assert double.measure(probe, **settings)["run"]["shared_gpu"] == shared


def test_throttling_keeps_the_samples_and_flags_them(double):
    result = double.measure("basic", THROTTLE=0x44)
    assert result["device"]["throttle_reasons"] == ["power_cap", "hardware_thermal"]
    assert not result["run"]["warnings"]
    [point] = points(result, "basic.first")
    assert point["throttled"] and point["value"] == 50e9


def test_an_idle_clock_is_no_throttling(double):
    assert double.measure("basic", THROTTLE=0x3)["device"]["throttle_reasons"] == []


@pytest.mark.parametrize("settings, reasons", [
    ({"THROTTLE": 0x8}, ["hardware_slowdown"]),
    ({"THROTTLE": 0x8, "THROTTLE_READS": 1}, []),
    ({"THROTTLE": 0x88, "THROTTLE_READS": 1}, ["power_brake"]),
])
def test_a_hardware_slowdown_counts_only_if_it_persists(double, settings, reasons):
    result = double.measure("basic", **settings)
    assert result["device"]["throttle_reasons"] == reasons
    assert points(result, "basic.first")[0].get("throttled", False) == bool(reasons)


@pytest.mark.parametrize("when", [{}, {"SICK_AFTER": 2, "ECC_STEP": 1}])
@pytest.mark.parametrize("sickness, facts", [
    ("remap_pending", {"row_remap_pending": True, "row_remap_failed": False}),
    ("remap_failed", {"row_remap_pending": False, "row_remap_failed": True}),
    ("lost", {"gpu_error": "lost"}),
    ("reset", {"gpu_error": "requires_reset"}),
    ("recovery", {"gpu_error": "requires_reset"}),
])
def test_nvmls_diagnosis_is_recorded_from_the_start_or_from_mid_run(double, sickness, facts, when):
    device = double.measure("basic", SICK=sickness, **when)["device"]
    assert {name: device[name] for name in facts} == facts


def test_only_new_ecc_errors_count(double):
    assert 0 < double.measure("basic", ECC_STEP=5)["device"]["ecc_corrected_new"] < 100


def test_earlier_damage_replays_and_temperatures_are_recorded(double):
    facts = {"ecc_uncorrected_before": 1, "ecc_uncorrected_new": 0, "ecc_uncorrected_lifetime": 3,
             "link_replays_new": 20, "gpu_celsius": 71, "gpu_slowdown_celsius": 90,
             "memory_celsius": 82, "memory_slowdown_celsius": 95}
    device = double.measure("basic", SICK="uncorrected", REPLAY_STEP=20, CELSIUS=71,
                            MEMORY_CELSIUS=82)["device"]
    assert {name: device[name] for name in facts} == facts


def test_a_missing_sensor_gives_no_temperature(double):
    assert "memory_celsius" not in double.measure("basic", MEMORY_CELSIUS=0)["device"]


@pytest.mark.parametrize("settings, pending", [
    ({}, False), ({"SICK": "retirement_pending"}, True),
    ({"SICK": "retirement_pending", "SICK_AFTER": 2, "ECC_STEP": 1}, True)])
def test_a_card_that_cannot_remap_rows_is_asked_about_its_pages(double, settings, pending):
    device = double.measure("basic", NVML="retires_pages", **settings)["device"]
    assert device["page_retirement_pending"] is pending and "row_remap_pending" not in device


@pytest.mark.parametrize("trouble", ["no_start", "no_device", "refuses"])
def test_the_gate_warns_of_a_run_that_nvml_did_not_watch(double, memstrata, trouble):
    double.measure("basic", NVML=trouble)
    assert "warning: nvml" in memstrata("check", double.output).stdout


def test_a_device_without_an_address_is_known_by_its_index(double):
    assert double.measure("basic.first", "-d", "1", GPUS=2, NO_PCI=1)["device"]["index"] == 1


@pytest.mark.parametrize("given, name", [("node7", "node7"), ("", platform.node())])
def test_a_container_can_be_told_its_hosts_name(double, given, name):
    assert double.measure("basic.first", env={"MEMSTRATA_HOST": given})["host"]["name"] == name


@pytest.mark.parametrize("trouble, reason", [
    ("no_start", "Driver Not Loaded"), ("no_device", "Not Found"), ("refuses", "Not Supported")])
def test_a_fact_that_nvml_denies_is_absent_with_its_reason(double, trouble, reason):
    device = double.measure("basic", NVML=trouble)["device"]
    for fact in ["link_generation", "link_width", "throttle_reasons", "ecc_corrected_new",
                 "row_remap_failed", "display_active", "mps_clients"]:
        assert fact not in device
        assert reason in device["unavailable"][fact]


def test_a_run_needs_no_nvml(double, tmp_path):
    # A file that cannot be loaded also hides the NVML of a machine that has one.
    (tmp_path / "libnvidia-ml.so.1").write_text("no library")
    result = double.measure("basic", env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert statuses(result) == ["ok"] * 3 and "gpus" not in result["host"]
    assert "libnvidia-ml.so.1" in result["device"]["unavailable"]["link_width"]


def test_a_mig_slice_has_no_pin_rate_and_ignores_its_neighbours(double):
    result = double.measure("basic", "--set", "rate=150", "-d", "MIG-0123abcd", MIG=1, PROCESSES=5,
                            MPS_CLIENTS=5)
    assert result["device"]["mig"] and not result["run"].get("shared_gpu")
    assert result["findings"]["basic.first_bandwidth"].get("limit") is None


def test_an_integrated_gpu_has_no_pin_rate(double):
    result = double.measure("basic", "--set", "rate=150", INTEGRATED=1)
    assert result["device"]["integrated"] and "integrated" in result["device"]["unavailable"]["dram_limit"]
    assert result["findings"]["basic.first_bandwidth"].get("limit") is None


@pytest.mark.parametrize("kind, reason", [("INTEGRATED", "no link"), ("COHERENT", "behind PCIe")])
def test_link_facts_are_absent_where_pcie_is_not_the_way_to_the_host(double, kind, reason):
    device = double.measure("basic", **{kind: 1})["device"]
    assert device["pcie"] is False
    for fact in ["link_generation", "link_width", "link_generation_max", "link_width_max"]:
        assert fact not in device and reason in device["unavailable"][fact]


@pytest.mark.parametrize("variable", ["CUDA_LAUNCH_BLOCKING", "CUDA_DEVICE_MAX_CONNECTIONS"])
def test_a_variable_that_serializes_work_changes_no_figure(double, variable):
    result = double.measure("basic.first", env={variable: "1"})
    assert result["findings"]["basic.first_bandwidth"]["value"] == 50e9


FOREVER = 100000
EVER_RISING = ",".join(f"{300 + 3 * step}:5" for step in range(230))


@pytest.mark.parametrize("clocks, lowest_mhz, ramp_ms", [
    pytest.param(f"210:20,770:250,900:250,1000:{FOREVER}", 1000, 530, id="rising in steps"),
    pytest.param(f"1000:5,1100:{FOREVER}", 1100, 15, id="boosting beyond the peak"),
    pytest.param(f"600:{FOREVER}", 600, 305, id="locked"),
    pytest.param("800:5,770:5,740:5", 740, 305, id="never settling"),
    pytest.param(EVER_RISING, 890, 1000, id="ever rising"),
])
def test_an_idle_card_ramps_up_in_bounded_time(double, clocks, lowest_mhz, ramp_ms):
    double.measure("basic.first")
    assert double.measure("basic.first", CLOCKS=clocks)["device"]["sm_clock_low_hz"] >= lowest_mhz * 1e6
    # Each watch is one call and lasts 5 ms. A card at its peak takes two.
    (calls_at_peak, _), (calls, _) = double.workers()
    assert 5 * (calls - calls_at_peak + 2) == ramp_ms


def test_the_range_of_the_clock_is_recorded(double):
    device = double.measure("basic.first", CLOCKS=f"1000:10,800:{FOREVER}")["device"]
    assert [device[f"sm_clock{part}_hz"] for part in ["_low", "", "_high"]] == [800e6, 900e6, 1000e6]


POLICY_UNKNOWN, POLICY_DEFAULT, POLICY_PREFERRED, POLICY_INTERLEAVE = -1, 0, 1, 3


def binding(double, **settings):
    """The worker's memory policy and CPUs as it opens the GPU."""
    log = double.log.with_name("binding")
    double.measure("basic.first", BINDING_LOG=log, **settings)
    policy, *cpus = map(int, log.read_text().split())
    return policy, cpus


@pytest.mark.parametrize("allowed, near, bound", [
    ([0, 1], [1], [1]), ([0], [0, 1], [0]), ([0], [1], [0]), ([0, 1], [], [0, 1])])
def test_the_worker_moves_to_the_gpus_cpus_among_those_that_it_may_use(double, allowed, near, bound):
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        pytest.skip("it needs two CPUs")
    _, used = binding(double, NEAR_CPUS=",".join(str(cpus[i]) for i in near),
                      preexec_fn=lambda: os.sched_setaffinity(0, [cpus[i] for i in allowed]))
    assert used == [cpus[i] for i in bound]
    assert double.result()["host"]["cpus"] == len(bound)


def interleave_memory():
    set_mempolicy = {"x86_64": 238, "aarch64": 237}[platform.machine()]
    ctypes.CDLL(None).syscall(set_mempolicy, POLICY_INTERLEAVE, ctypes.byref(ctypes.c_ulong(1)),
                              ctypes.c_ulong(64))


@pytest.mark.parametrize("settings, expected", [
    ({"NEAR_NODES": "0"}, POLICY_PREFERRED),
    ({"NEAR_NODES": "0,1"}, POLICY_DEFAULT),
    ({"NEAR_NODES": "999"}, POLICY_DEFAULT),
    ({"NEAR_NODES": "0", "preexec_fn": interleave_memory}, POLICY_INTERLEAVE),
])
def test_the_worker_prefers_the_gpus_node_unless_the_user_chose_a_policy(double, settings, expected):
    policy, _ = binding(double, **settings)
    if policy == POLICY_UNKNOWN:
        pytest.skip("this system has no memory policies, or forbids them")
    assert policy == expected
