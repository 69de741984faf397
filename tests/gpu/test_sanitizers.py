"""compute-sanitizer finds nothing in any kernel, at small sizes."""

import json
import re
import shutil
import subprocess

import pytest
from bands import probe, value

# These launch the variants of a kernel that the quick preset does not. Each is (patterns, settings).
RUNS = {
    "on chip": (
        "register shared.latency shared.remote_latency shared.remote_paths local "
        "constant.latency constant.bandwidth instruction sync.atomics sync.barrier sync.pipe",
        "chains=1..8 register.bandwidth.warps=4 shared.*.stride=1 width=4,8,16 "
        "local.*.size=64 local.*.warps=2 link=index,address live=16,32,48,56,64,72,80,96,128,192 "
        "constant.*.size=1K code=4K,64K sharers=2 message=512..8K "
        "chunk=2K"),
    # Under racecheck, these take seconds for each point.
    "banks": (
        "shared.bandwidth shared.banks shared.conflicts shared.multicast shared.tile shared.remote_bandwidth",
        "stride=1 width=4,8,16 distance=128 addresses=4 layout=padded"),
    "requests": ("shared.pattern shared.matrix_latency", "instruction=ld2,st2,ldmatrix.x4,stmatrix.x4 matrices=4"),
    "requests on every SM": ("shared.matrix_bandwidth", "matrices=4"),
    "tensor cores": ("mma", "type=bf16 n=16"),
    "copies and rows": (
        "tma.bandwidth tma.tiles tma.latency global.row_* global.store_stride",
        "tma.*.level=l2 tile=256 depth=1 stages=2 rows=2 tma.*.row=128 layout=swizzled tma.tiles.op=read,write "
        "table=1M global.row_*.row=4,24,512 indices=uniform,zipf stride=32"),
    "multicast": ("tma.multicast", "cluster=2 chunk=2K stages=2"),
    "global": (
        "global.latency global.sector global.sm_latency global.bandwidth global.l2 global.operators "
        "shared.staging texture.latency texture.bandwidth",
        "*.latency.size=4K global.bandwidth.size=1K,1536,4K span=32 sm=1 target=many_lines,one_home "
        "threads=256 vectors=1..8 operator=ca,cg,cs,lu,cv,nc,no_allocate global.operators.level=l1 "
        "shared.staging.level=l2 walk=row,column,tile width=4,16 "
        "texture.bandwidth.path=load,read_only,linear,point,bilinear"),
    "organisation": ("global.l1_sets global.l1_stores global.l2_ways global.l2_slices constant.sets", "lines=28"),
    "dram": (
        "global.loaded_latency global.gather global.width pattern",
        "warps=1 run=4,8,16 width=1..16 loads=4 length=1,4099,70001 side=33 "
        "global.dram.size=1G threads=1024 vectors=4 kind=inclusive,exclusive"),
}


def listed(executable, *patterns):
    return json.loads(subprocess.check_output([executable, "list", "--json", *patterns]))


def the_rest(executable):
    """A run of every probe that RUNS leaves out, each at its first point, so a new one needs no row."""
    named = " ".join(patterns for patterns, _ in RUNS.values()).split()
    covered = {probe["name"] for probe in listed(executable, *named)}
    rest = [probe for probe in listed(executable) if probe["name"] not in covered]
    settings = ["global.dram.size=1G", "global.dram.threads=1024", "global.dram.vectors=4"]
    for probe in rest:
        x = probe["parameters"][0]
        first = re.split(r",|\.\.", x["quick"])[0]
        settings.append(f"{probe['name']}.{x['name']}={first}")
    return " ".join(["global.dram", *(probe["name"] for probe in rest)]), " ".join(settings)


# racecheck looks only at shared memory, and takes minutes over huge grids that have none.
WITHOUT_SHARED_MEMORY = ("stream_kernel", "access_kernel", "fill_kernel", "build_kernel",
                         "stored_tiles_kernel", "table_kernel", "strided_store_kernel",
                         "ring_", "line_stream_kernel", "12chase_kernel", "side_", "image_kernel", "chains_kernel",
                         "spill_kernel", "flops_kernel", "code_loop_kernel", "local_", "scan_write_", "scan_check_",
                         "global_", "constant_", "slice_", "contention_kernel", "reloads_kernel", "mma_sync_kernel")
OPTIONS = {"memcheck": [],
           "racecheck": [f"--kernel-name-exclude=kns={name}" for name in WITHOUT_SHARED_MEMORY]}
NO_RACECHECK = {"multicast": "multicast copies fault under racecheck; their kernel checks every word itself",
                "organisation": "these kernels have no shared memory",
                "requests on every SM": "it takes minutes, and 'requests' checks the same kernels on one SM"}
# The kernels of the probes that these need are checked elsewhere, and would take long here.
ONLY_ORGANISATION = [f"--kernel-name=kns={name}"
                     for name in ("tour_kernel", "listed_laps_kernel", "contention_kernel", "slice_latency_kernel")]


@pytest.mark.parametrize("tool", OPTIONS)
@pytest.mark.parametrize("name", [*RUNS, "the rest"])
def test_clean(tool, name, executable, measure, tmp_path):
    if not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer is not installed")
    if tool == "racecheck" and name in NO_RACECHECK:
        pytest.skip(NO_RACECHECK[name])
    options = ONLY_ORGANISATION if name == "organisation" else OPTIONS[tool]
    patterns, settings = RUNS.get(name) or the_rest(executable)
    log = tmp_path / "log"
    # The sanitizer knows only whole allocations. With no arena, each buffer is one of its own.
    result = measure(*patterns.split(), "--preset", "quick", *(f"--set={s}" for s in settings.split()),
                     under=["env", "MEMSTRATA_SEPARATE_BUFFERS=1", "compute-sanitizer", "--tool", tool,
                            "--target-processes", "all", "--log-file", log, *options])
    # Instrumented loads are slow, which shows that the sanitizer did watch the worker process.
    assert name != "on chip" or value(result, "shared.latency") > 100
    # One of the rest may need a finding that instrumented kernels do not give.
    assert name != "organisation" or probe(result, "global.l1_sets")["status"] == "ok"
    allowed = {"ok"} if name in RUNS and name != "organisation" else {"ok", "skipped"}
    # L2's sides do not show in instrumented times either.
    assert {each["status"] for each in result["probes"] if each["name"] != "global.sides"} <= allowed
    assert re.search(r"SUMMARY: 0 (errors|hazards)", log.read_text()), log.read_text()[:4000]
