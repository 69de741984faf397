"""What analyze says of a recorded run that is given the traits of another vendor's card."""

import json
import math
from pathlib import Path

import pytest

RECORDED = Path(__file__).parents[1] / "fixtures/released/0.2.0/h100.json"
MIB = 1 << 20


def analyzed(memstrata, folder, run, finding_id):
    (folder / "run.json").write_text(json.dumps(run))
    done = memstrata("analyze", "run.json", "-o", "-")
    assert done.returncode == 0, done.stderr
    return next(finding for finding in json.loads(done.stdout)["findings"] if finding["id"] == finding_id)


@pytest.mark.parametrize("lanes, fits", [(32, True), (64, False)])
def test_arrays_that_outgrow_l1_give_no_bandwidth_of_l1_hits(memstrata, tmp_path, lanes, fits):
    run = json.loads(RECORDED.read_text())
    run["device"] |= {"warp_lanes": lanes, "surveyed_l1_bytes": 32768}
    finding = analyzed(memstrata, tmp_path, run, "local.read_bandwidth")
    assert finding["value"] > 0 if fits else finding["value"] is None and "do not fit in L1" in finding["reason"]


def test_a_size_from_a_soft_step_carries_a_remark(memstrata, tmp_path):
    run = json.loads(RECORDED.read_text())
    del run["device"]["l2_bytes"]
    [series] = next(probe for probe in run["probes"] if probe["name"] == "global.latency")["series"]
    series["points"] = [point for point in series["points"] if point["x"] < MIB]
    for size in (round(MIB * 1.1 ** step) for step in range(66)):
        cycles = 280 + 400 * min(1, max(0, math.log(size / (20 * MIB)) / math.log(2.2)))
        series["points"].append({"x": size, "value": cycles, "low": cycles, "high": cycles, "samples": 6})
    finding = analyzed(memstrata, tmp_path, run, "l2.capacity")
    assert "half or twice" in finding["remark"]
    assert finding["low"] < 20 * MIB and finding["high"] > 44 * MIB
