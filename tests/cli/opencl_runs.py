"""Made-up results as the OpenCL back end writes them. No device gave these numbers."""

from drawn_runs import Json, made_up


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
