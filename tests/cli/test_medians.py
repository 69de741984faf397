"""Repeated runs become a median with its spread, and every table and figure can be cited."""

import csv
import json
import re

import pytest
from drawn_runs import REFERENCE, made_up, save
from gate_runs import named, probe_named, real_run
from opencl_runs import with_four_caches
from paper_tables import Table
from plotting import plot, texts  # noqa: F401
from report_pages import first_screen, report  # noqa: F401

CITED = "Measured by memstrata 0.0.1 (commit abc123)."
READ = ("DRAM", "Read (GB/s)")


def repeats(*speeds, cards="aaaa"):
    runs = [made_up("A", speed) for speed in speeds]
    for run, card in zip(runs, cards):
        run["device"]["uuid"] = f"GPU-{card * 8}"
    return runs


@pytest.fixture
def given(memstrata, tmp_path):
    def run(command, results, *options):
        return memstrata(command, *(save(tmp_path / f"{i}.json", each) for i, each in enumerate(results)), *options)

    return run


@pytest.mark.parametrize("cards, words", [("aaa", "3 runs on one card"), ("aba", "3 runs on 2 cards")])
def test_a_table_gives_the_median_and_the_furthest_run(given, cards, words):
    done = given("export", [*repeats(1.1, 0.95, 1, cards=cards), made_up("B", 1.25)], "--format=markdown")
    table = Table(done)
    assert table.heading == ["Level", "Quantity", "A", "±%", "B", "Ratio"]
    assert table.rows[READ] == ["2000", "10.0", "2500", "1.25"]
    assert f"driver 500.1; median of {words}." in table.text and "driver 500.1; one run." in table.text
    assert CITED in table.text and words in done.stderr and "GPU-" not in table.text


@pytest.mark.parametrize("change", [
    lambda run: run["probes"][0].update(version=99),
    lambda run: run["probes"][0].update(settings={"width": [4]}),
    lambda run: run["device"].update(backend="opencl"),
    lambda run: run["device"].update(driver="600.1"),
    lambda run: run["device"].update(sm_clock_hz=1.5e9),
    lambda run: run["device"].update(throttle_reasons=["thermal"]),
    lambda run: run["run"].update(shared_gpu=True),
    lambda run: run["run"].update(preset="quick"),
    lambda run: run["run"].update(label="after"),
    lambda run: run.update(repeats(1)[0]),
], ids="version set backend driver clock throttled shared preset label copy".split())
def test_a_run_that_measured_something_else_stays_apart(given, change):
    runs = repeats(1, 1.1, 0.5)
    change(runs[2])
    table = Table(given("export", runs, "--format=markdown"))
    assert table.rows[READ][:2] == ["2100", "4.8"] and "median of 2 runs" in table.text


def test_names_keep_runs_apart_or_bring_them_together(given):
    table = Table(given("export", repeats(1, 1.1, 0.5), "--format=markdown", "--name=x", "--name=y", "--name=x"))
    assert table.rows[READ][:3] == ["1500", "33.3", "2200"]


def test_a_value_that_some_runs_lack_says_so(given):
    runs = repeats(1, 1.1, 1.2)
    runs[0]["findings"].remove(named(runs[0], "dram.read_bandwidth"))
    table = Table(given("export", runs, "--format=markdown"))
    assert table.rows[READ][0] == "2300" and "from 2 of the 3 runs" in table.text


def test_a_curve_is_the_median_and_its_whiskers_span_the_runs(given, tmp_path):
    runs = repeats(1, 1.01, 1.02, cards="abc")
    for run, value in zip(runs, (4e12, 1e12, 2e12)):
        for point in probe_named(run, "global.bandwidth")["series"][0]["points"]:
            point.update(value=value, low=value, high=value)
    assert given("plot", runs, "-o", "out").returncode == 0
    first = next(line for line in (tmp_path / "out/global.bandwidth.dat").read_text().splitlines() if line[:1].isdigit())
    assert first.split()[1:4] == ["2000", "1000", "4000"]
    for name in ("global.bandwidth", "hierarchy", "roofline", "shared.conflicts"):
        assert "The median of 3 runs on 3 cards." in " ".join(texts(tmp_path / "out", name))


def test_places_on_a_chip_are_not_mixed_across_cards(given, tmp_path):
    runs = [json.loads((REFERENCE / "h100.json").read_text()) for _ in range(2)]
    runs[1]["run"]["seed"] += 1
    for point in probe_named(runs[1], "global.sm_latency")["series"][0]["points"]:
        point.update(value=1, low=1, high=1)
    for out, chosen in (("both", runs), ("first", runs[:1])):
        assert given("plot", chosen, "-o", out, "--probe=global.sm_latency").returncode == 0
    assert len({(tmp_path / out / "global.sm_latency.dat").read_text() for out in ("both", "first")}) == 1
    assert "The first of 2 runs on one card." in texts(tmp_path / "both", "global.sm_latency")


def test_every_file_names_the_version_and_the_commit(given, plot):
    files = [path for path in plot(made_up()).iterdir() if path.suffix in (".gp", ".dat")]
    assert files and all(CITED in path.read_text().splitlines()[0] for path in files)
    for runs in ([made_up()], [made_up("A"), made_up("B")]):
        for options in (["--format=markdown"], ["--format=latex"], ["--format=latex", "--findings"]):
            text = given("export", runs, *options).stdout
            assert CITED in text and "river 500.1; one run." in text
    for options in ([], ["--findings"]):
        rows = list(csv.DictReader(given("export", [made_up()], "--format=csv", *options).stdout.splitlines()))
        assert {(row["memstrata_version"], row["memstrata_commit"], row["sm_clock_hz"]) for row in rows} == {
            ("0.0.1", "abc123", "2000000000")}


def test_an_overlay_leads_with_the_levels(report):
    runs = [real_run("h100"), real_run("h200")]
    for run in runs:
        run["probes"] = [{**probe, "series": []} for probe in run["probes"]]
    shown = first_screen(report(*runs))
    assert shown.index("DRAM latency") < shown.index("DRAM read") < shown.index("L2 read") < shown.index("differs most")


def test_the_diagram_of_three_devices_fits_a_page(given, tmp_path):
    runs = [real_run("h100"), real_run("h200"), with_four_caches()]
    assert given("plot", runs, "-o", "out", "--probe=hierarchy").returncode == 0
    assert float(re.search(r"height_in = ([\d.]+)", (tmp_path / "out/hierarchy.gp").read_text())[1]) < 7.1


def test_a_low_figure_has_room_for_the_title_of_its_axis(memstrata, tmp_path):
    assert memstrata("plot", REFERENCE / "h100.json", "-o", "out", "--probe=shared.matrix_latency").returncode == 0
    assert "Matrices in one instruction" in texts(tmp_path / "out", "shared.matrix_latency")
