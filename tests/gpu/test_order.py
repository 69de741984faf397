"""Every finding, judged or not, is the same in any order of the probes, and with its probe alone."""

import json
import subprocess
from statistics import median

import pytest

# Of the median. What the host paces moves with its load from one second to the next.
LEAST_SPREAD = {"host": 0.15}
LEAST_SPREAD_ON_THE_GPU = 0.02
# An H100 gives each process one of two times for a queued launch, and all default runs can draw the same.
MOST_TRIES = 8


def sound(result):
    return {found["id"]: found for found in result["findings"] if found["value"] is not None}


@pytest.fixture(scope="module")
def usual(default_runs):
    """For each finding that every default run gave: their intervals, and as much again on either side."""
    runs = list(map(sound, default_runs))
    spans = {}
    for name in set.intersection(*map(set, runs)):
        low, high = min(run[name]["low"] for run in runs), max(run[name]["high"] for run in runs)
        least = LEAST_SPREAD.get(runs[0][name].get("clock"), LEAST_SPREAD_ON_THE_GPU)
        slack = max(high - low, least * median(run[name]["value"] for run in runs))
        spans[name] = (low - slack, high + slack)
    return spans


def lasting_misses(usual, run):
    """What an order changes shows in every try, and what chance changes does not."""
    misses = None
    for _ in range(MOST_TRIES):
        now = {found["id"]: f"{found['value']}, not within {span}" for found in run()["findings"]
               if (span := usual.get(found["id"])) and not span[0] <= (found["value"] or 0) <= span[1]}
        misses = {name: text for name, text in now.items() if misses is None or name in misses}
        if not misses:
            break
    return misses


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_shuffled(seed, usual, measure, default_runs):
    def run():
        result = measure(under=["env", f"MEMSTRATA_SHUFFLE={seed}"])
        order, plain = ([probe["name"] for probe in each["probes"]] for each in (result, default_runs[0]))
        assert order != plain and sorted(order) == sorted(plain)
        return result

    assert lasting_misses(usual, run) == {}


def test_alone(usual, measure, executable):
    listed = json.loads(subprocess.check_output([executable, "list", "--json"]))
    needed = {probe.get("needs") for probe in listed}
    misses = {}
    # A probe that another needs runs first in that one's run.
    for probe in listed:
        if probe["name"] not in needed and any(found["id"] in usual for found in probe["findings"]):
            misses |= lasting_misses(usual, lambda: measure(probe["name"]))
    assert misses == {}
