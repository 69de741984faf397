"""The first screen of a report."""

import json
import re

import pytest
from drawn_runs import finding, made_up
from gate_runs import drop, move_clock, named, real_run, scale
from opencl_runs import through_opencl
from report_pages import first_screen, prose, report  # report is a fixture


@pytest.fixture
def reference(root):
    """A run that the program carries, without the curves, which take time to draw."""
    result = json.loads(min(root.glob("reports/reference/*.json")).read_text())
    for probe in result["probes"]:
        probe["series"] = []
    return result


def test_a_reference_is_healthy_and_in_line_with_itself(report, reference):
    shown = first_screen(report(reference))
    assert f"{reference['device']['name']} {reference['device']['sm_count']} SMs" in shown
    assert "Healthy" in shown and "In line with the reference" in shown
    assert re.search(r"in line: (\d+) of \1\.", shown)


def test_a_slow_level_fails_as_it_does_in_check(report, reference, memstrata):
    slow = named(reference, "dram.read_bandwidth")
    slow.update({key: slow[key] / 2 for key in ("value", "low", "high")})
    shown = first_screen(report(reference))
    assert memstrata("check", "run0.json").returncode == 1
    assert "Fails the health check" in shown and "Behind the reference" in shown
    assert re.search(rf"Furthest from it: {slow['title']}: \d+ GB/s, 50.0% slower", shown)


def test_a_shared_gpu_is_not_held_against_the_reference(memstrata, reference, tmp_path):
    reference["run"]["shared_gpu"] = True
    (tmp_path / "run.json").write_text(json.dumps(reference))
    assert memstrata("report", "run.json", "-o", "out").returncode == 0
    shown = first_screen((tmp_path / "out/index.html").read_text(encoding="utf-8"))
    assert "Health could not be judged" in shown and "Not compared with a reference" in shown


def test_a_run_that_ended_early_says_why(report):
    result = {**made_up(), "probes": [], "findings": []}
    result["run"].update(complete=False, error="the driver is too old")
    shown = first_screen(report(result))
    assert "Fails the health check" in shown and "the driver is too old" in shown


def test_a_cpu_is_called_a_cpu(report):
    page = report(through_opencl("Made-up chip"))
    assert "CPU, measured through OpenCL · 2 logical cores" in first_screen(page)
    assert not re.search("Health|reference", first_screen(page))
    assert not re.search(r"\b(GPU|SMs?)\b", first_screen(page))
    assert "CPU name Made-up chip" in prose(page)


def test_several_runs_are_sorted_into_different_same_host_and_other_method(report):
    first, second = made_up("First"), made_up("Second")
    for result, scale in ((first, 1), (second, 2)):
        result["findings"] += [
            finding("a.host", 10 * scale**3, "cycles", clock="host"),
            finding("a.most", 100 / scale**2, "cycles"),
            finding("a.next", 100 * scale, "cycles"),
            finding("a.noisy", 100 * scale, "cycles", low=50, high=300),
            finding("a.changed", 100 * scale**4, "cycles", "global.per_sm")]
    second["probes"][4]["version"] = 2
    page = report(first, second)
    device, host = first_screen(page).split("What depends on the host")
    assert ("Ratio Title of a.most 100 cycles 25.0 cycles 0.25× "
            "Title of a.next 100 cycles 200 cycles 2.00× The same") in device
    assert re.search(r"their tolerances: 28 findings, among them .*Registers.*DRAM\.", device)
    assert "another method, so not compared: 1 finding" in device
    assert "a.host 10.0 cycles 80.0 cycles 8.00×" in host and "a.host" not in device
    assert "Title of a.changed 100 cycles 1600 cycles other method" in prose(page)


@pytest.mark.parametrize("change, differing", [
    (lambda run: run, None),
    (lambda run: scale(run, "dram.read_bandwidth", 0.995), None),
    (lambda run: move_clock(run, 0.95), None),
    (lambda run: scale(run, "dram.read_bandwidth", 0.98), "dram.read_bandwidth"),
    (lambda run: drop(run, "dram.latency"), "dram.latency"),
    (lambda run: move_clock(run, 0.7), "shared.read_bandwidth")])
def test_runs_differ_where_compare_fails(report, memstrata, change, differing):
    base = real_run()
    page = prose(report(base, change(real_run(night=2))))
    assert memstrata("compare", "run0.json", "run1.json").returncode == bool(differing)
    assert ("No compared finding of the GPU differs" in page) == (not differing)
    assert not differing or named(base, differing)["title"] in page[
        page.index("What differs most"):page.index("The same, within")]


@pytest.mark.parametrize("options", [[], ["--identify"]])
@pytest.mark.parametrize("same_card", [True, False])
def test_two_cards_of_a_model_get_the_tolerances_of_compare(report, memstrata, same_card, options):
    base, run = real_run(), scale(real_run(night=2), "dram.read_bandwidth", 0.985)
    scale(run, "sync.grid_latency", 1.05)  # within its tolerance for one card; it has none for two
    base["device"]["uuid"] = "GPU-0badcafe-1111-2222-3333-444444444444"
    run["device"]["uuid"] = base["device"]["uuid"].replace("4444", "4444" if same_card else "5555")
    page = prose(report(base, run, options=options))
    assert memstrata("compare", "run0.json", "run1.json").returncode == same_card
    assert ("What differs most" in page) == same_card
    assert ("0badcafe" in page) == bool(options)


def test_one_sick_run_among_several_is_named(report, reference):
    sick = {**reference, "run": {**reference["run"], "label": "sick", "complete": False}}
    shown = first_screen(report(reference, sick))
    assert "Healthy: 1 of 2 runs sick: complete: the run is incomplete" in shown
