"""memstrata run: what a probe gets of a back end, and what happens where it cannot."""

import pytest
from double import points, statuses


def test_the_back_end_and_the_warps_width_are_recorded(double):
    device = double.measure("basic.first", WARP_LANES=64, BLOCK_THREADS=256)["device"]
    assert (device["backend"], device["warp_lanes"], device["block_threads"]) == ("cuda", 64, 256)


def test_a_registered_launcher_runs(double):
    result = double.measure("special.launched", "--set", "need=shuffles")
    assert [point["value"] for point in points(result, "special.launched")] == [1000, 125, 31.25]


@pytest.mark.parametrize("need, reason", [
    ("images", "it needs textures and images, which the cuda back end lacks"),
    ("kernel", "it needs the kernel 'unwritten', which the cuda back end lacks"),
    ("async_copies", "it needs asynchronous copies to shared memory (cp.async), which this build "
                     "lacks: its kernels were compiled for an older GPU"),
])
def test_a_skip_names_what_is_missing_and_who_lacks_it(double, need, reason):
    result = double.measure("basic.first", "special.launched", "--set", f"need={need}")
    assert statuses(result) == ["ok", "skipped"]
    assert result["probes"]["special.launched"]["reason"] == reason


def test_a_presets_block_that_is_too_large_is_left_out(double):
    result = double.measure("special.launched", WARP_LANES=64)
    assert [point["x"] for point in points(result, "special.launched")] == [1, 8]


def test_the_users_block_that_is_too_large_is_skipped_with_its_reason(double):
    result = double.measure("special.launched", "--set", "warps=8,9", BLOCK_THREADS=256)
    fits, too_large = points(result, "special.launched")
    assert fits["value"] == 125
    assert too_large["reason"] == "it lies beyond this GPU's limits"


def test_tuning_passes_over_blocks_that_are_too_large(double):
    result = double.measure("special.launched", "--set", "warps=2", "--set", "factor=1,4,8,16",
                            BLOCK_THREADS=256)
    [point] = points(result, "special.launched")
    assert (point["facts"]["factor"], point["value"]) == (4, 125)


def test_nvml_is_not_asked_about_a_device_with_no_pci_address(double):
    result = double.measure("basic.first", NO_PCI=1, THROTTLE=0x40)
    device = result["device"]
    assert statuses(result) == ["ok"]
    assert "pci_address" not in device and "throttle_reasons" not in device
    assert device["unavailable"]["link_width"] == "NVML: the device has no PCI address"
