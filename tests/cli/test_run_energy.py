"""Power from NVML's energy counter, and what a probe at full power may change in a run."""

import pytest
from double import points

POWER_CAP, HARDWARE_THERMAL = 0x04, 0x40


def test_power_is_read_from_tick_to_tick(double):
    # A reading that ignored the ticks would see none of them, or a whole one in a part of its time.
    result = double.measure("special.hot", WATTS=250, TICK_MS=40)
    assert result["findings"]["special.hot"]["value"] == pytest.approx(250, rel=0.25)


@pytest.mark.parametrize("settings, reason", [
    ({"NVML": "no_start"}, "it needs NVML's energy counter: Driver Not Loaded"),
    ({"NVML": "refuses"}, "it needs NVML's energy counter: Not Supported"),
    ({"MIG": 1}, "not one MIG slice"),
    ({"WATTS": 0}, "stands still"),
])
def test_without_a_counter_it_is_skipped_with_the_reason(double, settings, reason):
    probe = double.measure("basic.first", "special.hot", **settings)["probes"]["special.hot"]
    assert probe["status"] == "skipped" and reason in probe["reason"]


def test_its_power_cap_flags_its_points_and_not_the_run(double):
    result = double.measure("special.hot", THROTTLE=POWER_CAP | HARDWARE_THERMAL)
    assert points(result, "special.hot")[0]["throttled"]
    assert result["device"]["throttle_reasons"] == ["hardware_thermal"]
