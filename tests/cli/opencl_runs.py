"""Made-up results as the OpenCL back end writes them. No device gave these numbers."""

import json

from drawn_runs import Json, finding, made_up
from gate_runs import FIXTURES

RELEASED_OPENCL = FIXTURES / "released/0.2.0/opencl/cpu.json"


def through_opencl(name: str = "Made-up CPU", kind: str = "cpu", slowdown: float = 1.0) -> Json:
    """With no clock, and latencies in seconds that are `slowdown` times those of `made_up`."""
    result = made_up(name)
    clock_hz = result["device"].pop("sm_clock_hz")
    result["device"] |= {"backend": "opencl", "kind": kind, "sm_count": 2}
    for each in result["findings"]:
        if each["unit"] == "cycles":
            each.update({key: each[key] / clock_hz * slowdown for key in ("value", "low", "high")},
                        unit="s")
    return result


def with_four_caches() -> Json:
    """The released run of a CPU, called a GPU and given two more caches."""
    result: Json = json.loads(RELEASED_OPENCL.read_text())
    result["device"] |= {"name": "Made-up Radeon RX 7900 XTX", "kind": "gpu"}
    result["findings"] += [
        finding(f"{name.lower()}.{role}", value, unit, role=role, clock="chip",
                level={"name": name, "place": "chip", "rank": rank})
        for name, rank in (("L3", 90), ("L4", 100))
        for role, value, unit in (("capacity", 2**25, "B"), ("latency", 2e-7, "s"), ("read_bandwidth", 1e12, "B/s"))]
    return result
