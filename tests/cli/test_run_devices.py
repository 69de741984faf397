"""memstrata run: choosing GPUs, and what is left by one that does not open."""

import re

import pytest
from double import UUID, parse, statuses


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
    return {result["device"].get("uuid"): result for result in results}


def test_all_gives_each_gpu_a_file(double):
    assert double.run("basic", "-d", "all", "-o", "a/b", GPUS=3).returncode == 0
    assert sorted(results_by_uuid(double.folder / "a/b")) == [UUID(0), UUID(1), UUID(2)]


def test_all_tells_the_gpus_apart_in_headers_and_file_names(double):
    done = double.run("basic", "-d", "ALL", GPUS=3)
    headers = re.findall(r"^== (.*)\nTest Double", done.stdout, re.M)
    for gpu, (header, name) in enumerate(zip(headers, double.files(), strict=True)):
        device = parse((double.folder / name).read_text())["device"]
        assert header == f"GPU {gpu}, {UUID(gpu)}, PCI {device['pci_address']}"
        assert re.fullmatch(rf"memstrata-test-double-gpu{gpu}-0123abcd-\d{{8}}t\d{{6}}z\.json", name)
        assert device["uuid"] == UUID(gpu)
    assert len(headers) == 3


@pytest.mark.parametrize("bad, fault", [(0, "sticky"), (1, "crash"), (1, "hang"), (2, "error")])
def test_one_bad_gpu_does_not_stop_the_rest(double, bad, fault):
    done = double.run("basic", "-d", "all", "--hang-timeout", "1", GPUS=3, FAULT=fault, FAULT_GPU=bad)
    assert done.returncode == 3
    assert f"GPU {bad}: basic.faulty failed" in done.stderr
    results = results_by_uuid(double.folder)
    assert sorted(results) == [UUID(0), UUID(1), UUID(2)]
    assert [statuses(results[UUID(gpu)])[1] == "ok" for gpu in range(3)] == [gpu != bad for gpu in range(3)]


def check_failed_to_open(result, cause):
    assert not result["run"]["complete"] and cause in result["run"]["error"]
    assert (result["findings"], result["probes"]) == ({}, {})
    assert result["host"]["name"]


# The double's first calls count the GPUs, describe one and open it.
@pytest.mark.parametrize("call, fault, cause, uuid", [
    (2, "error", "planted error", None),
    (3, "error", "planted error", UUID(0)),
    (3, "crash", "died", UUID(0)),
    (3, "hang", "no progress for 1 s", UUID(0)),
])
def test_a_gpu_that_does_not_open_leaves_a_result_that_fails_the_fleet(double, memstrata, call, fault,
                                                                      cause, uuid):
    done = double.run("basic", "-d", "all", "--hang-timeout", "1", GPUS=3, FAULT=fault, FAULT_GPU=0,
                      FAULT_CALL=call)
    assert done.returncode == 3
    assert "GPU 0: " in done.stderr and cause in done.stderr
    results = results_by_uuid(double.folder)
    assert set(results) == {uuid, UUID(1), UUID(2)}
    check_failed_to_open(results[uuid], cause)
    assert results[uuid]["device"]["name"] == ("Test Double" if uuid else "unknown GPU")
    fleet = memstrata("fleet", *double.folder.iterdir())
    assert fleet.returncode == 1 and cause in fleet.stdout


@pytest.mark.parametrize("arguments", [["-o", "out.json"], ["-d", "all", "-o", "."]])
def test_a_named_output_says_that_there_was_no_gpu(double, arguments):
    assert double.run(*arguments, GPUS=0).returncode == 3
    [result] = results_by_uuid(double.folder).values()
    check_failed_to_open(result, "the double has no GPU")
    assert (result["device"]["name"], result["host"]["gpus"]) == ("unknown GPU", 0)


def test_without_a_driver_the_absent_facts_blame_it(double):
    device = double.measure(code=3, GPUS=0, NVML="no_start")["device"]
    assert device["unavailable"]["row_remap_failed"] == "NVML: Driver Not Loaded"


@pytest.mark.parametrize("sickness, state", [("lost", "lost"), ("reset", "requires_reset"),
                                             ("recovery", "requires_reset")])
def test_nvml_says_why_a_gpu_does_not_open(double, sickness, state):
    result = double.measure(code=3, FAULT="error", FAULT_CALL=3, SICK=sickness)
    check_failed_to_open(result, "planted error; NVML says that the GPU")
    assert (result["device"]["gpu_error"], result["device"]["uuid"]) == (state, UUID(0))
    assert not {"sm_clock_hz", "link_generation", "ecc_corrected_new"} & set(result["device"])


@pytest.mark.parametrize("env", [{}, {"CUDA_VISIBLE_DEVICES": "0,1,2"}])
@pytest.mark.parametrize("sickness, uuid", [("lost", None), ("reset", UUID(2))])
def test_a_sick_gpu_that_only_nvml_lists_does_not_vanish(double, sickness, uuid, env):
    done = double.run("basic", "-d", "all", GPUS=2, NVML_GPUS=3, SICK=sickness, SICK_GPU=2, env=env)
    assert done.returncode == 3
    results = results_by_uuid(double.folder)
    assert set(results) == {UUID(0), UUID(1), uuid}
    check_failed_to_open(results[uuid], "NVML says")
    assert results[uuid]["device"].get("pci_address") == (uuid and "FFFF:0D:00.0")
    assert [result["host"]["gpus"] for result in results.values()] == [3, 3, 3]
    assert "gpu_error" not in results[UUID(1)]["device"]


@pytest.mark.parametrize("typed", ["2", UUID(2)])
@pytest.mark.parametrize("sickness", ["lost", "reset"])
def test_a_sick_gpu_that_only_nvml_lists_is_no_typing_mistake(double, typed, sickness):
    result = double.measure("-d", typed, code=3, GPUS=2, NVML_GPUS=3, SICK=sickness, SICK_GPU=2)
    check_failed_to_open(result, "does not offer it")


def test_a_sick_gpu_that_keeps_cuda_from_starting_is_named(double):
    result = double.measure(code=3, GPUS=0, NVML_GPUS=3, SICK="reset", SICK_GPU=1)
    check_failed_to_open(result, "the double has no GPU; NVML says that the GPU requires a reset")
    assert result["device"]["uuid"] == UUID(1)


@pytest.mark.parametrize("settings", [
    {},
    {"SICK": "lost", "SICK_GPU": 2, "env": {"CUDA_VISIBLE_DEVICES": "0,1"}},
    {"SICK": "lost", "SICK_GPU": 2, "env": {"CUDA_VISIBLE_DEVICES": "0,1,-1"}},
    {"SICK": "recovery", "SICK_GPU": 1},
])
def test_a_hidden_gpu_is_not_missed(double, settings):
    assert double.run("basic", "-d", "all", GPUS=2, NVML_GPUS=3, **settings).returncode == 0
    assert len(double.files()) == 2
