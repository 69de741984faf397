"""The probes, their findings and how much each may lose are those of the table in tolerances.txt."""

import copy
import json
from pathlib import Path

import pytest
from drawn_runs import REFERENCE, probe, save
from gate_runs import cases, save_all

TABLE = Path(__file__).with_name("tolerances.txt")
ROWS = [line.split() for line in TABLE.read_text().splitlines() if line and not line.startswith("#")]
NOT_JUDGED = "-"
# Above the gate's allowance for rounding, and far below any tolerance.
HAIR = 1e-4


@pytest.fixture
def listed(memstrata):
    return json.loads(memstrata("list", "--json").stdout)


def test_the_probes_and_their_tolerances_are_those_of_the_table(listed):
    def percent(share):
        return NOT_JUDGED if share is None else f"{100 * share:g}"

    in_code = {each["name"] for each in listed if not each["findings"]} | {
        f"{each['name']} {found['id']} {percent(found['tolerance'])} {percent(found['tolerance_other_card'])}"
        for each in listed for found in each["findings"]}
    in_table = {" ".join(row) for row in ROWS}
    assert in_code == in_table, "\n".join([
        f"If this is meant, edit {TABLE.name}:", *(f"remove: {row}" for row in sorted(in_table - in_code)),
        *(f"add:    {row}" for row in sorted(in_code - in_table))])


@pytest.fixture(params=["h100", "h200"])
def todays_run(request, memstrata, listed, tmp_path):
    """A recorded run with today's tolerances and no noise. What it did not measure has the value 1."""
    result = json.loads((REFERENCE / f"{request.param}.json").read_text())
    recorded = {each["name"] for each in result["probes"]}
    result["probes"] += [probe(each["name"], {"name": "x", "unit": ""}, [], version=each["version"])
                         for each in listed if each["name"] not in recorded]
    result["findings"] = []
    result = json.loads(memstrata("analyze", save(tmp_path / "in.json", result), "-o", "-").stdout)
    for each in result["probes"]:
        each["series"] = []
    for found in result["findings"]:
        found.update(value=found["value"] or 1, low=None, high=None, reason=None)
    return result


@pytest.mark.parametrize("other_card", [False, True], ids=["same card", "other card"])
@pytest.mark.parametrize("excess, grade", [(-HAIR, "ok"), (HAIR, "regressed")])
def test_each_finding_may_lose_its_tolerance_and_no_more(memstrata, tmp_path, todays_run, other_card,
                                                         excess, grade):
    percents = {row[1]: row[2 + other_card] for row in ROWS if len(row) > 1}
    new = copy.deepcopy(todays_run)
    if other_card:
        new["device"]["uuid"] = "GPU-another"
    expected = {}
    for found in new["findings"]:
        judged = percents[found["id"]] != NOT_JUDGED
        loss = max(0, float(percents[found["id"]]) / 100 + excess) if judged else 0.5
        found["value"] *= 1 - loss if found["better"] == "higher" else 1 + loss
        expected[found["id"]] = grade if judged else "informative"
    verdict = cases(memstrata("compare", *save_all(tmp_path, [todays_run, new]), "--format=json"))
    assert grade in expected.values()
    assert {name: verdict[name]["grade"] for name in expected} == expected
