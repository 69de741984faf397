"""Every finding, judged or not, is the same in any order of the probes, and with its probe alone."""

import json
import subprocess
from statistics import median

import pytest

# Of the median. What the host paces moves with its load from one second to the next.
LEAST_SPREAD = {"host": 0.15}
LEAST_SPREAD_ON_THE_GPU = 0.02
MOST_TRIES = 3
# An H100 gives each process one of two times for a queued launch, and all default runs can draw the same.
MOST_FURTHER_PLAIN_RUNS = 8


def sound(result):
    return {found["id"]: found for found in result["findings"] if found["value"] is not None}


def usual_spans(plain_runs):
    """For each finding that every run gave: its range, and as much again on either side."""
    runs = list(map(sound, plain_runs))
    spans = {}
    for name in set.intersection(*map(set, runs)):
        # An order that slows some of a figure's samples also widens its interval. Inferred ones are brackets.
        keys = ("low", "high") if runs[0][name]["source"] == "inferred" else ("value",)
        ends = [run[name][key] for run in runs for key in keys]
        low, high = min(ends), max(ends)
        least = LEAST_SPREAD.get(runs[0][name].get("clock"), LEAST_SPREAD_ON_THE_GPU)
        slack = max(high - low, least * median(run[name]["value"] for run in runs))
        spans[name] = (low - slack, high + slack)
    return spans


def misses_of_all(tries, spans):
    values = [{found["id"]: found["value"] or 0 for found in each["findings"]} for each in tries]
    return {name: f"{[each[name] for each in values]}, not within {low, high}"
            for name, (low, high) in spans.items()
            if all(name in each and not low <= each[name] <= high for each in values)}


@pytest.fixture(scope="module")
def lasting_misses(default_runs, measure):
    """What an order changes shows in every try and in no plain run, and what chance changes does not."""

    def find(run):
        spans, tries, plain_runs = usual_spans(default_runs), [run()], list(default_runs)
        while misses_of_all(tries, spans) and len(tries) < MOST_TRIES:
            tries.append(run())
        for _ in range(MOST_FURTHER_PLAIN_RUNS):
            if misses_of_all(tries, spans):
                plain_runs.append(measure())
                spans |= usual_spans(plain_runs)
        return misses_of_all(tries, spans)

    return find


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_shuffled(seed, lasting_misses, measure, default_runs):
    def run():
        result = measure(under=["env", f"MEMSTRATA_SHUFFLE={seed}"])
        order, plain = ([probe["name"] for probe in each["probes"]] for each in (result, default_runs[0]))
        assert order != plain and sorted(order) == sorted(plain)
        return result

    assert lasting_misses(run) == {}


def test_alone(lasting_misses, default_runs, measure, executable):
    usual = usual_spans(default_runs)
    listed = json.loads(subprocess.check_output([executable, "list", "--json"]))
    needed = {probe.get("needs") for probe in listed}
    misses = {}
    # A probe that another needs runs first in that one's run.
    for probe in listed:
        if probe["name"] not in needed and any(found["id"] in usual for found in probe["findings"]):
            misses |= lasting_misses(lambda: measure(probe["name"]))
    assert misses == {}
