"""Every bandwidth and rate has a row that shows what bounds it, and scripts/check-counters reads them rightly."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "scripts"))
from counters.bounds import BOUNDS, UNITS, UNPROVED, busiest  # noqa: E402
from counters.profiler import Request, batches, find_point  # noqa: E402
from counters.traffic import CASES  # noqa: E402

RATE_UNITS = ("B/s", "op/s", "flop/s", "B/cycle/SM")


@pytest.fixture
def listed(memstrata):
    return json.loads(memstrata("list", "--json").stdout)


def test_every_rate_has_a_row(listed):
    units = {found["id"]: found["unit"] for probe in listed for found in probe["findings"]}
    assert {name for name, unit in units.items() if unit in RATE_UNITS} - set(BOUNDS) == set(UNPROVED)
    assert set(BOUNDS) <= set(units)


def test_a_row_without_a_unit_has_a_second_kernel():
    programs = re.findall(r'\{"([\w.]+)",', (ROOT / "tests/second/main.cu").read_text())
    recorded = json.loads((ROOT / "reports/reference/h100.json").read_text())
    for name, bound in BOUNDS.items():
        assert set(bound.units.split()) & set(UNITS) or bound.second or name in programs, name
        assert not bound.second or find_point(recorded, *bound.second.split(maxsplit=1))


@pytest.mark.parametrize("loads, named, bound", [
    ({"DRAM": 97, "issue": 14}, "DRAM", "DRAM"),
    ({"DRAM": 91, "L2": 97}, "DRAM", "DRAM"),
    ({"DRAM": 91, "L2": 97}, "L2", "DRAM"),
    ({"DRAM": 42, "issue": 65}, "DRAM", None),
    ({"L2": 82, "issue": 95}, "L2", "issue"),
    ({"FP32": 97, "issue": 98}, "FP32", "FP32"),
])
def test_the_busiest_unit(loads, named, bound):
    assert busiest(dict.fromkeys(UNITS, 0) | loads, named) == bound


def test_a_batch_has_no_probe_twice_nor_beside_one_that_needs_it(listed):
    made = batches([Request(case.probe, case.settings, frozenset()) for case in CASES], listed)
    assert sum(map(len, made)) == len(CASES) > 3 * len(made)
    needs = {probe["name"]: probe.get("needs") for probe in listed}
    for batch in made:
        names = [request.probe for request in batch]
        assert len(set(names)) == len(names) and not {needs[name] for name in names} & set(names)


def test_a_word_that_selects_no_row_is_no_pass():
    done = subprocess.run([sys.executable, ROOT / "scripts/check-counters", os.environ["MEMSTRATA"], "dram.raed"],
                          capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "no row holds dram.raed" in done.stderr
