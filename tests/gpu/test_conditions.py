"""Runs on a real card under awkward conditions. Hangs and faults are left to the test double."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from bands import MIB, probe, value

GIB = 1024 * MIB

HOLD_MEMORY = """
import ctypes, sys
cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
free, total, memory = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_void_p()
assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
assert cuda.cuCtxSetCurrent(context) == cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
assert cuda.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(free.value - int(sys.argv[1]))) == 0
print("held", flush=True)
sys.stdin.read()
"""


def assert_no_cache_figure_passes_for_dram(result, roomy):
    for operation in ("read", "write", "copy", "triad"):
        finding_id = f"dram.{operation}_bandwidth"
        assert (value(result, finding_id) or 0) <= 1.01 * value(roomy, finding_id)


def test_all_but_a_gibibyte_is_taken(measure, default_runs):
    with subprocess.Popen([sys.executable, "-c", HOLD_MEMORY, str(GIB)], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == "held\n"
        result = measure("--preset", "quick")
    assert value(result, "l2.read_bandwidth") and value(result, "local.latency")
    assert_no_cache_figure_passes_for_dram(result, default_runs[0])


@pytest.mark.parametrize("limit", ["32M", "1G"])
def test_a_memory_limit_shrinks_sizes(limit, measure, default_runs):
    result = measure("--preset", "quick", "--max-memory", limit)
    assert value(result, "l1.latency")
    assert_no_cache_figure_passes_for_dram(result, default_runs[0])


def test_buffers_above_four_gibibytes(measure, default_runs):
    if default_runs[0]["device"]["memory_bytes"] < 32 * GIB:
        pytest.skip("the card is too small")
    result = measure("global.dram", "global.latency", "--set", "size=18G")
    assert value(result, "dram.copy_bandwidth") == pytest.approx(value(default_runs[0], "dram.copy_bandwidth"), rel=0.02)
    assert probe(result, "global.latency")["series"][0]["points"][0]["value"] > value(default_runs[0], "l2.latency")


def test_a_size_beyond_the_card_is_skipped(measure):
    points = probe(measure("global.bandwidth", "--set", "size=1M,4T"), "global.bandwidth")["series"][0]["points"]
    assert points[0]["value"] and points[1]["value"] is None and "not available" in points[1]["reason"]


def test_ctrl_c_keeps_what_was_measured(executable, tmp_path):
    output = tmp_path / "result.json"
    with subprocess.Popen([executable, "run", "-q", "-o", output]) as run:
        while not output.exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
    result = json.loads(output.read_text())
    assert run.returncode == -signal.SIGINT
    assert not result["run"]["complete"] and value(result, "register.latency")


def test_a_second_process_is_noticed_without_nvml_too(executable, measure, tmp_path):
    load = [executable, "run", "global.dram", "-q", "--timeout", "20", "-o", tmp_path / "load.json",
            "--set", "size=1024M..2048M:64"]
    with subprocess.Popen(load, stderr=subprocess.DEVNULL) as other:
        time.sleep(1.5)
        result = measure("register", "global.levels")
        other.terminate()
    assert result["run"]["shared_gpu"] and result["device"]["time_slices_lost"] >= 3


def test_a_gpu_is_found_by_uuid_and_hidden_by_the_environment(executable, measure, default_runs):
    uuid = default_runs[0]["device"]["uuid"]
    assert measure("register.latency", "-d", uuid)["device"]["uuid"] == uuid
    hidden = subprocess.run([executable, "run", "-o", "-"], env={**os.environ, "CUDA_VISIBLE_DEVICES": ""},
                            capture_output=True, text=True, check=False)
    assert hidden.returncode == 3 and "CUDA_VISIBLE_DEVICES" in hidden.stderr
