"""What bounds each bandwidth and rate, and so what its title may name."""

from dataclasses import dataclass

# Each is the load of the busiest instance, since the slowest slice or SM sets the time.
UNITS = {name: f"{counter}.max.pct_of_peak_sustained_elapsed" for name, counter in {
    "issue": "sm__issue_active", "FP32": "sm__pipe_fma_cycles_active", "FP64": "sm__pipe_fp64_cycles_active",
    "L1": "l1tex__throughput", "constant": "idc__request_cycles_active", "L2": "lts__throughput",
    "DRAM": "dram__throughput", "tensor": "sm__pipe_tensor_cycles_active"}.items()}
NEAR_PEAK_PERCENT = 80
TIE_PERCENT = 3


@dataclass(frozen=True)
class Bound:
    """If some unit is near its peak, the busiest must be among `units`. If none is, `second` must agree.

    "L1" also holds shared memory, textures and the SM's port. `second` is "PROBE SETTING..." for a
    point of another kernel, or None for the line of tests/second that has the finding's id."""

    units: str = ""
    second: str | None = None
    has_kernel: bool = True  # the driver's copies have no counters


def each(bound: Bound, findings: str) -> dict[str, Bound]:
    return dict.fromkeys(findings.split(), bound)


BOUNDS = {
    "register.read_bandwidth": Bound(second="register.bandwidth chains=6 warps=32"),
    "compute.fp32": Bound("FP32"),
    "compute.fp64": Bound("FP64"),
    **each(Bound("tensor"), "compute.tensor_bf16 compute.tensor_fp8 compute.tensor_tf32 "
                            "sustained.tensor_bf16 sustained.tensor_fp8 sustained.tensor_tf32"),
    **each(Bound("tensor"), "compute.mma_sync_bf16 compute.mma_sync_tf32"),
    "mma.shared_per_clock": Bound("L1 tensor"),
    **each(Bound("L1"), "shared.read_bandwidth shared.read_per_clock shared.write_bandwidth matrix.read_bandwidth "
                        "matrix.write_bandwidth local.read_bandwidth l1.read_bandwidth l1.read_per_clock "
                        "texture.read_bandwidth sm.read_bandwidth shared.atomic_rate shared.float_atomic_rate "
                        "sync.pipe_throughput"),
    "constant.read_bandwidth": Bound("constant"),
    **each(Bound("L2"), "l2.read_bandwidth l2.write_bandwidth tma.l2_bandwidth tma.l2_write_bandwidth "
                        "global.pattern_l2_bandwidth global.atomic_rate global.float_atomic_rate "
                        "global.fetching_atomic_rate local.spill_slowdown"),
    **each(Bound("DRAM"), "dram.read_bandwidth dram.write_bandwidth dram.copy_bandwidth dram.triad_bandwidth "
                          "shared.async_bandwidth shared.bulk_bandwidth tma.read_bandwidth tma.write_bandwidth "
                          "global.row_gather_bandwidth global.row_scatter_bandwidth "
                          "global.pattern_dram_bandwidth texture.dram_bandwidth"),
    "global.zipf_gather_bandwidth": Bound("L2 DRAM"),
    # Each float brings 64 B, which can keep the link between L2's sides busier than DRAM.
    "global.gather_bandwidth": Bound("L2 DRAM", "global.row_gather row=4 indices=uniform"),
    # The network between SMs and L2 has no counter, and nor has the host's memory.
    **each(Bound(), "dsmem.read_bandwidth sm.group_bandwidth tma.multicast_bandwidth "
                    "mapped.read_bandwidth mapped.write_bandwidth"),
    "dsmem.write_bandwidth": Bound(second="shared.remote_paths cluster=2 path=bulk"),
    "dsmem.bulk_bandwidth": Bound(second="shared.remote_paths cluster=2 path=store"),
    **each(Bound(has_kernel=False), "pinned.h2d_bandwidth pinned.d2h_bandwidth pageable.h2d_bandwidth "
                                    "pageable.d2h_bandwidth pinned.duplex_bandwidth pinned.duplex_h2d_bandwidth "
                                    "pinned.duplex_d2h_bandwidth staged.h2d_bandwidth"),
    "transfer.array_bandwidth": Bound(second="transfer.host memory=pinned direction=h2d size=16M", has_kernel=False),
    "transfer.d2d_bandwidth": Bound(second="global.dram op=copy", has_kernel=False),
    "transfer.memset_bandwidth": Bound(second="global.dram op=write", has_kernel=False),
}
# Only OpenCL has these, and ncu does not see it: the driver's own ways of doing a thing, and other devices' caches.
UNPROVED = ("map.h2d_bandwidth", "map.d2h_bandwidth", "sync.kernel_pipe_bandwidth",
            "l3.read_bandwidth", "l4.read_bandwidth",
            "compute.mma_sync_fp8",  # Hopper only emulates it
            # These need a second GPU. tests/gpu/test_peers.py holds them to one card's own rates.
            *(f"peer.{name}_bandwidth" for name in (
                "write", "read", "slowest_write", "slowest_read", "duplex", "kernel_write", "kernel_read",
                "staged", "total", "total_h2d", "total_d2h")))


def busiest(loads: dict[str, float], named: str) -> str | None:
    """The unit that bounds a kernel with these loads in percent; None if no unit is near its peak."""
    # While it waits for DRAM, L2 counts as busy too.
    rivals = {unit: load for unit, load in loads.items() if unit != "L2" or loads["DRAM"] < NEAR_PEAK_PERCENT}
    top = max(rivals, key=lambda unit: rivals[unit] + TIE_PERCENT * (unit in named.split()))
    return top if rivals[top] >= NEAR_PEAK_PERCENT else None
