"""memstrata run: choosing GPUs, and noticing the state that they are in."""

import pytest
from double import parse, points, statuses

UUID = "GPU-0123abcd-{:04x}-0000-0000-000000000000".format


@pytest.mark.parametrize("typed", ["2", "02", UUID(2), UUID(2).upper(), UUID(2)[4:], UUID(2)[:17]])
def test_a_gpu_is_chosen_by_index_or_uuid(double, typed):
    device = double.measure("basic", "-d", typed, GPUS=3)["device"]
    assert device["uuid"] == UUID(2)
    assert device["link_width"] == 13, "NVML's facts must be of the same GPU"


@pytest.mark.parametrize("typed, cause", [
    ("3", "the visible GPUs are 0 to 2"),
    ("0123", "the visible GPUs are 0 to 2"),
    ("GPU-0123abcd", "several UUIDs start so"),
    (UUID(7), "no visible GPU has that UUID"),
])
def test_a_gpu_that_is_not_there_is_bad_input(double, typed, cause):
    done = double.run("-d", typed, GPUS=3)
    assert (done.returncode, double.files()) == (2, [])
    assert cause in done.stderr


def test_a_gpu_that_does_not_answer_is_no_typing_mistake(double):
    done = double.run("-d", UUID(1), GPUS=3, FAULT="error", FAULT_CALL=3)
    assert done.returncode == 3
    assert "planted error" in done.stderr


def results_by_uuid(folder):
    results = [parse(path.read_text()) for path in folder.iterdir()]
    return {result["device"]["uuid"]: result for result in results}


def test_all_gives_each_gpu_a_file(double):
    assert double.run("basic", "-d", "all", "-o", "a/b", GPUS=3).returncode == 0
    assert sorted(results_by_uuid(double.folder / "a/b")) == [UUID(0), UUID(1), UUID(2)]


@pytest.mark.parametrize("bad, fault", [(0, "sticky"), (1, "crash"), (1, "hang"), (2, "error")])
def test_one_bad_gpu_does_not_stop_the_rest(double, bad, fault):
    done = double.run("basic", "-d", "all", "--timeout", "2", GPUS=3, FAULT=fault, FAULT_GPU=bad)
    assert done.returncode == 3
    assert f"GPU {bad}: basic.faulty failed" in done.stderr
    complete = {uuid: result["run"]["complete"]
                for uuid, result in results_by_uuid(double.folder).items()}
    assert complete == {UUID(gpu): gpu != bad for gpu in range(3)}


def test_a_gpu_that_cannot_be_opened_does_not_stop_the_rest(double):
    done = double.run("basic", "-d", "all", GPUS=2, FAULT="error", FAULT_GPU=0, FAULT_CALL=3)
    assert done.returncode == 3
    assert "GPU 0: planted error" in done.stderr
    assert list(results_by_uuid(double.folder)) == [UUID(1)]


def test_a_healthy_gpu_has_every_fact_and_no_warning(double):
    result = double.measure("basic")
    assert not result["run"].get("shared_gpu") and not result["run"].get("warnings")
    facts = {"driver": "999.1", "link_generation": 4, "link_width_max": 16, "sm_clock_hz": 1e9,
             "throttle_reasons": [], "ecc_corrected_new": 0, "unavailable": {}}
    assert {name: result["device"][name] for name in facts} == facts


@pytest.mark.parametrize("settings", [{"PROCESSES": 2}, {"GAPS": 2, "NVML": "no_start"}])
def test_a_shared_gpu_is_recorded_and_passes_no_gate(double, memstrata, settings):
    done = double.run("basic", "-qo", double.output, **settings)
    assert "warning: another process used the GPU" in done.stderr
    assert double.result()["run"]["shared_gpu"]
    assert memstrata("compare", double.output, double.output).returncode == 4


def test_throttling_keeps_the_samples_and_flags_them(double):
    result = double.measure("basic", THROTTLE=0x44)
    assert result["device"]["throttle_reasons"] == ["power_cap", "hardware_thermal"]
    assert "throttled" in result["run"]["warnings"][0]
    [point] = points(result, "basic.first")
    assert point["throttled"] and point["value"] == 50e9


def test_an_idle_clock_is_no_throttling(double):
    assert double.measure("basic", THROTTLE=0x3)["device"]["throttle_reasons"] == []


def test_only_new_ecc_errors_count(double):
    assert 0 < double.measure("basic", ECC_STEP=5)["device"]["ecc_corrected_new"] < 100


@pytest.mark.parametrize("trouble, reason", [
    ("no_start", "Driver Not Loaded"), ("no_device", "Not Found"), ("refuses", "Not Supported")])
def test_a_fact_that_nvml_denies_is_absent_with_its_reason(double, trouble, reason):
    device = double.measure("basic", NVML=trouble)["device"]
    for fact in ["link_generation", "link_width", "throttle_reasons", "ecc_corrected_new"]:
        assert fact not in device
        assert reason in device["unavailable"][fact]


def test_a_run_needs_no_nvml(double, tmp_path):
    # A file that cannot be loaded also hides the NVML of a machine that has one.
    (tmp_path / "libnvidia-ml.so.1").write_text("no library")
    result = double.measure("basic", env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert statuses(result) == ["ok"] * 3
    assert "libnvidia-ml.so.1" in result["device"]["unavailable"]["link_width"]


def test_a_mig_slice_has_no_pin_rate_and_ignores_its_neighbours(double):
    result = double.measure("basic", "--set", "rate=150", "-d", "MIG-0123abcd", MIG=1, PROCESSES=5)
    assert result["device"]["mig"] and not result["run"].get("shared_gpu")
    assert result["findings"]["basic.first_bandwidth"].get("limit") is None
