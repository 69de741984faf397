"""The gates on real runs. fixtures/runs holds them unedited: idle/ has quick runs of healthy GPUs,
and shared/ has runs beside a second process."""

import json
import os
import subprocess

import pytest
from gate_runs import FIXTURES, save_all, scale, widen, without_curves

IDLE, SHARED = FIXTURES / "runs/idle", FIXTURES / "runs/shared"


@pytest.fixture
def gate_rates(root):
    def run(*arguments):
        command = [root / "scripts/gate-rates", "--memstrata", os.environ["MEMSTRATA"], *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


def test_every_verdict_on_real_runs_is_right(gate_rates):
    done = gate_rates(IDLE, "--shared", SHARED, "--most-pairs", "12")
    assert done.returncode == 0, done.stdout + done.stderr
    for case in ("on one card", "`l2.latency` +3%", "`check` of each", "a second process"):
        assert case in done.stdout


def copies_of_a_run(count):
    results = [json.loads(without_curves(min(IDLE.iterdir()))) for _ in range(count)]
    for seed, result in enumerate(results):
        result["run"]["seed"] = seed
    return results


def test_a_wrong_verdict_is_counted(gate_rates, tmp_path):
    first, second = copies_of_a_run(2)
    second["device"]["uuid"] = "GPU-another"
    save_all(tmp_path, [first, scale(second, "l1.latency", 1.05)])
    done = gate_rates(tmp_path)
    assert done.returncode == 1
    assert "from two cards | exit 0 | **1 of 2** |" in done.stdout
    assert "l1.latency (exit 1)" in done.stderr


def test_runs_beside_host_load_have_rows_of_their_own(gate_rates, tmp_path):
    *idle, loaded = copies_of_a_run(7)
    for name, results in (("idle", idle), ("loaded", [widen(loaded, "pinned.d2h_bandwidth", 0.9)])):
        (tmp_path / name).mkdir()
        save_all(tmp_path / name, results)
    table = gate_rates(tmp_path / "idle", "--loaded", tmp_path / "loaded", "--most-pairs=1").stdout
    for row in ("on one card | exit 0 | 30 of 30 |", "first five | exit 0 | 1 of 1 |",
                "both beside host load | exit 0 | **0 of 12** (12 undecided) |",
                "... beside host load | exit 0 | **0 of 1** (1 undecided) |"):
        assert row in table


def test_every_subcommand_reads_a_baseline_of_real_runs(memstrata):
    run = min(IDLE.iterdir())
    assert memstrata("baseline", run, max(IDLE.iterdir()), "-o", "base.json").returncode == 0
    for command in (["show"], ["check"], ["compare", run], ["fleet", run, "-o", "fleet"],
                    ["export", "--format", "csv"], ["report", "-o", "report"],
                    ["plot", "-o", "plots", "--probe", "shared"]):
        done = memstrata(*command, "base.json")
        assert done.returncode == 0, done.stderr
