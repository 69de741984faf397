"""The gate never judges one back end against another, even on one card."""

import copy
import json
import re

import pytest


@pytest.fixture
def runs(root, tmp_path):
    """A recorded run, and the same card as if OpenCL had measured it with half the bandwidth."""
    cuda = json.loads((root / "reports/reference/h100.json").read_text())
    cuda["device"]["uuid"] = "GPU-00000000-0000-0000-0000-000000000001"
    opencl = copy.deepcopy(cuda)
    opencl["device"]["backend"] = "opencl"
    opencl["run"]["started"] = "2031-01-01T00:00:00Z"
    for finding in opencl["findings"]:
        finding.pop("limit", None)
        if finding["unit"] == "B/s" and finding["value"]:
            finding.update({key: finding[key] / 2 for key in ("value", "low", "high")})
    for name, result in [("cuda", cuda), ("opencl", opencl)]:
        (tmp_path / f"{name}.json").write_text(json.dumps(result))
    return ["cuda.json", "opencl.json"]


def test_compare_is_undecided(memstrata, runs):
    done = memstrata("compare", *runs)
    assert done.returncode == 4
    assert "132 compute units, through OpenCL" in " ".join(done.stdout.split())


def test_a_baseline_holds_one_back_end(memstrata, runs):
    done = memstrata("baseline", *runs, "-o", "base.json")
    assert done.returncode == 4 and "through OpenCL" in done.stderr


@pytest.mark.parametrize("reference", [[], ["--reference", "cuda.json"]])
def test_check_takes_no_cuda_run_as_the_reference(memstrata, runs, reference):
    done = memstrata("check", runs[1], *reference)
    assert done.returncode == 4
    assert re.search("no reference run of .* through OpenCL|no DRAM bandwidth was judged", " ".join(done.stdout.split()))


@pytest.mark.parametrize("command, words", [("fleet", "through OpenCL"), ("trend", "2 runs of 2 GPUs")])
def test_the_two_are_kept_apart(memstrata, runs, command, words):
    done = memstrata(command, *runs)
    assert done.returncode in (0, 4), done.stdout + done.stderr
    assert words in " ".join(done.stdout.split())
