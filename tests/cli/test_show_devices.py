"""Summaries and ratios of runs through OpenCL: latencies in seconds, and the device's own words."""

import re

import pytest
from drawn_runs import made_up, save
from gate_runs import named, probe_named
from opencl_runs import through_opencl


@pytest.fixture
def printed(memstrata, tmp_path):
    def run(command, *results):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata(*command.split(), *files)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_latency_in_seconds_fills_the_column_of_nanoseconds(printed):
    result = through_opencl(slowdown=4)
    named(result, "l1.latency")["reason"] = "too noisy"
    text = printed("show --all", result)
    assert re.search(r"^Level +Size +ns +Read", text, re.M) and "Cycles" not in text
    assert re.search(r"^DRAM +\(40 GiB\) +1200 +2000 ", text, re.M)
    assert re.search(r"^L1 +128 KiB +60\.0! ", text, re.M) and "!: failed" in text
    assert re.search(r"^dram\.latency +1\.20 us +1\.19-1\.21$", text, re.M)


@pytest.mark.parametrize("kind, noun", [("cpu", "CPU"), ("accelerator", "accelerator"), ("new", "device")])
def test_another_kind_of_device_is_no_gpu_and_has_no_sms(printed, kind, noun):
    result = through_opencl("Chip", kind)
    result["run"]["shared_gpu"] = True
    result["device"]["throttle_reasons"] = ["hardware_thermal"]
    text = printed("show --all", result)
    units = "logical cores" if kind == "cpu" else "compute units"
    assert text.startswith(f"Chip ({noun}, through OpenCL), 2 {units}, default preset")
    assert f"over all {units}" in text and f"another process used the {noun}" in text
    assert not re.search(r"GPU|SM|warp", text)


def test_a_gpu_says_so_only_through_opencl(printed):
    assert printed("show", through_opencl("Chip", "gpu")).startswith("Chip (GPU, through OpenCL), 2 comp")
    cuda = made_up("Chip")
    cuda["device"] |= {"backend": "cuda", "kind": "gpu"}
    assert printed("show", cuda) == printed("show", made_up("Chip"))
    assert printed("show", cuda).startswith("Chip, 100 SMs at 2000 MHz, ")


def test_ratios_convert_before_they_divide(printed):
    cuda, opencl = made_up("Chip"), through_opencl("Chip", "gpu", slowdown=4)
    text = printed("export --format markdown --findings", cuda, opencl)
    assert "| Finding | Chip, CUDA | Chip, OpenCL | Ratio |" in text
    assert "| dram.latency | 300 ns | 1200 ns | 4.00 |" in text
    text = printed("export --format markdown --findings", opencl, cuda)
    assert "| dram.latency | 1200 ns | 300 ns | 0.25 |" in text


def test_cycles_without_a_clock_get_no_ratio_to_seconds(printed):
    cuda = made_up()
    del cuda["device"]["sm_clock_hz"]
    text = printed("export --format markdown --findings", cuda, through_opencl())
    assert "| dram.latency | 600 cycles | 300 ns | other method |" in text


@pytest.mark.parametrize("first, second, ratio", [
    (None, {"block": [64]}, "other method"),
    ({"block": [32]}, {"block": [64]}, "other method"),
    ({"block": [64], "width": [4]}, {"width": [4], "block": [64]}, "1.00"),
    (None, {}, "1.00"),
])
def test_only_runs_with_the_same_settings_get_a_ratio(printed, first, second, ratio):
    runs = made_up(), made_up()
    for run, settings in zip(runs, (first, second)):
        name = named(run, "dram.latency")["probe"]
        probe = probe_named(run, name)
        if settings is not None:
            probe["settings"] = settings
    text = printed("export --format markdown --findings", *runs)
    assert f"| dram.latency | 600 cycles | 600 cycles | {ratio} |" in text
