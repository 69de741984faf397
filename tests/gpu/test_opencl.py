"""OpenCL against CUDA, on one GPU in one sitting."""

import os
import re
import subprocess

import pytest

# How far OpenCL's figure may lie from CUDA's.
TOLERANCES = {
    **{f"dram.{op}_bandwidth": 0.02 for op in ["read", "write", "copy", "triad"]},
    "l2.read_bandwidth": 0.04,
    **{f"{level}.latency": 0.05 for level in ["shared", "l1", "l2", "dram"]},
    "l1.read_bandwidth": 0.04, "shared.read_bandwidth": 0.04,
    "l1.capacity": 0.15, "l2.capacity": 0.15,
    "shared.banks": 0, "shared.bank_width": 0, "l1.line": 0, "l2.line": 0, "l1.sector": 0,
}


@pytest.fixture(scope="module")
def cuda(measure):
    return measure(*TOLERANCES)


@pytest.fixture(scope="module")
def opencl(executable, measure, cuda):
    """The whole default run of the same card, with a cold kernel cache."""
    # A container often has NVIDIA's library without the file that lists it.
    for variables in [{}, {"OCL_ICD_VENDORS": "libnvidia-opencl.so.1"}]:
        listed = subprocess.run([executable, "devices"], capture_output=True, text=True, check=False,
                                env=os.environ | variables).stdout
        if found := re.search(rf"^(opencl:\d+) .*{cuda['device']['uuid']}", listed, re.MULTILINE):
            settings = [f"{name}={value}" for name, value in variables.items()]
            return measure("-d", found[1], under=["env", "CUDA_CACHE_DISABLE=1", *settings])
    return pytest.skip("OpenCL does not offer this GPU")


def figure(result, name):
    """A finding's value, with cycles as seconds."""
    [finding] = [each for each in result["findings"] if each["id"] == name]
    assert finding["value"] is not None, finding["reason"]
    return finding["value"] / (result["device"]["sm_clock_hz"] if finding["unit"] == "cycles" else 1)


@pytest.mark.parametrize("name", TOLERANCES)
def test_both_back_ends_agree(cuda, opencl, name):
    assert figure(opencl, name) == pytest.approx(figure(cuda, name), rel=TOLERANCES[name], abs=0)


def test_the_survey_finds_the_l2_that_cudas_driver_reports(cuda, opencl):
    assert opencl["device"]["surveyed_last_cache_bytes"] == pytest.approx(cuda["device"]["l2_bytes"], rel=0.25)


def test_the_run_is_whole_and_has_no_cycles_and_no_dram_limit(opencl):
    assert (opencl["device"]["backend"], opencl["device"]["kind"]) == ("opencl", "gpu")
    assert opencl["run"]["complete"]
    assert not [each["id"] for each in opencl["findings"] if "cycle" in each["unit"]]
    assert not [each["id"] for each in opencl["findings"] if each["id"].startswith("dram.") and "limit" in each]
