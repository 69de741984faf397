"""Registers, private and constant memory, images, coalescing, synchronisation, transfers and the
patterns, on the CPU through PoCL. Each point verifies its own result; these tests add the counts."""

import json
import math

import pytest
from test_opencl import KIB, MIB, assert_counted, measured, slice_count, through_pocl  # noqa: F401 (a fixture)

PROBES = ["register.latency", "register.bandwidth", "local.*", "constant.*", "texture.*", "sync.*", "transfer.*",
          "pattern.*", "global.stride", "global.offset", "global.width", "global.gather", "launch.*"]

# Lengths and sides that leave a part of a vector and of a tile, and that take three levels of sums.
SMALL = ["global.dram.size=2M", "global.dram.threads=256", "global.dram.vectors=4", "length=1,1001,65539",
         "kind=inclusive,exclusive", "side=33", "chains=3", "local.bandwidth.size=96", "local.latency.size=96",
         "local.spill.live=48,96", "texture.bandwidth.path=load,linear,point,bilinear", "walk=tile",
         "global.stride.stride=48", "offset=1", "global.width.width=16", "run=4K", "pinning=allocated",
         "transfer.host.size=4,100K", "transfer.staged.size=1000K", "transfer.staged.threads=3", "chunk=12K",
         "ring=200K",
         "transfer.pitched.direction=h2d,d2h,d2d", "row=64",
         *(f"transfer.{name}.size=1M" for name in ["pinned", "map", "duplex", "overlap", "device", "memset"])]


@pytest.fixture(scope="module")
def result(through_pocl):  # noqa: F811
    done = through_pocl("run", *PROBES, "-d", "opencl:0", "--preset", "quick", "--keep-samples", "-q", "-o", "-",
                        *(f"--set={setting}" for setting in SMALL))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def all_threads(device):
    return device["sm_count"] * device["block_threads"]


# The bytes that one iteration of a sample moves.
BYTES = {
    "register.bandwidth": lambda point, device: all_threads(device) * 512 * 12,
    "local.bandwidth": lambda point, device: all_threads(device) * 8 * 4,
    "local.spill": lambda point, device: all_threads(device) * point["x"] * 12,
    "constant.bandwidth": lambda point, device: all_threads(device) * 16 * 8,
    "texture.bandwidth": lambda point, device: all_threads(device) * 8 * 16,
    "sync.pipe": lambda point, device: point["x"] * (1 if point["pipes"] == 1 else 16 * device["sm_count"]),
    "transfer.host": lambda point, device: point["x"],
    "transfer.pinned": lambda point, device: MIB,
    "transfer.staged": lambda point, device: 1000 * KIB,
    "transfer.map": lambda point, device: MIB,
    "transfer.duplex": lambda point, device: 2 * MIB,
    "transfer.device": lambda point, device: 2 * MIB,
    "transfer.pitched": lambda point, device: 16384 * 64,
    "transfer.array": lambda point, device: 33 * 33 * 4,
    "transfer.memset": lambda point, device: MIB,
    "pattern.transpose": lambda point, device: 2 * 33 * 33 * 4,
    "pattern.reduce": lambda point, device: 4 * point["x"],
    "pattern.scan": lambda point, device: 8 * point["x"],
    "pattern.saxpy": lambda point, device: 12 * point["x"],
}

# The operations in one iteration.
OPERATIONS = {
    "register.latency": lambda device: 512,
    "local.latency": lambda device: 32,
    "constant.latency": lambda device: 32,
    "texture.latency": lambda device: 32,
    "sync.atomics": lambda device: all_threads(device) * 4,
    "sync.barrier": lambda device: 32,
    "transfer.overlap": lambda device: 1,
}


@pytest.mark.parametrize("name", BYTES)
def test_bytes_are_counted_rightly(result, name):
    assert_counted(result, name, "sample_bytes", BYTES[name])


@pytest.mark.parametrize("name", OPERATIONS)
def test_operations_are_counted_rightly(result, name):
    assert_counted(result, name, "sample_operations", lambda point, device: OPERATIONS[name](device))


def test_pinning_counts_each_buffer_that_a_sample_holds(result):
    assert_counted(result, "transfer.pinning", "sample_operations", lambda point, device: 4 * MIB // point["x"])


def test_coalescing_counts_only_the_bytes_that_are_asked_for(result):
    [whole], [shifted], [gathered], [strided] = (
        [point["sample_bytes"] for point in measured(result, f"global.{name}")]
        for name in ["width", "offset", "gather", "stride"])
    footprint = max(4 * result["device"]["last_cache_bytes"], 64 * MIB)
    slices = slice_count(footprint, result["device"])
    assert whole == shifted == gathered == math.ceil(footprint // slices / MIB) * MIB
    assert strided == pytest.approx(whole / 48, rel=0.01)


def test_a_linear_image_may_be_large_enough_for_huge_pages(through_pocl):  # noqa: F811
    done = through_pocl("run", "texture.latency", "-d", "opencl:0", "--set=texture.latency.size=16M", "-q", "-o", "-")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["probes"][-1]["series"][0]["points"][0]["value"] > 0


def test_launches_are_counted_rightly(result):
    assert [point["sample_operations"] for point in measured(result, "launch.overhead")] == [128, 16]


def test_every_way_to_an_image_and_both_scans_ran(result):
    assert len(measured(result, "texture.bandwidth")) == 4
    assert len(measured(result, "pattern.scan")) == 3 * 2 * 2


@pytest.mark.parametrize(("name", "reason"), [
    ("constant.divergence", "a CPU lacks"), ("texture.sharing", "a clock"), ("sync.kernel_pipe", "pipes"),
    ("transfer.symbol", "symbols"), ("transfer.mapped_latency", "address host memory")])
def test_what_is_missing_is_the_reason_for_a_skip(result, name, reason):
    [probe] = [each for each in result["probes"] if each["name"] == name]
    assert probe["status"] == "skipped" and reason in probe["reason"]


@pytest.mark.parametrize(("name", "reason"), [
    ("constant.capacity", "a CPU has no"), ("texture.capacity", "a CPU has no"), ("sync.pipe_latency", "one core"),
    ("local.spill_slowdown", "does not report"), ("reduce.efficient", "on a CPU")])
def test_a_cpu_gets_no_figure_for_what_it_does_not_have(result, name, reason):
    [finding] = [each for each in result["findings"] if each["id"] == name]
    assert finding["value"] is None and reason in finding["reason"]
