"""The gates on real runs. fixtures/runs holds them unedited: idle/ has quick runs of healthy GPUs,
and shared/ has runs beside a second process."""

import json
import os
import subprocess

import pytest
from gate_runs import FIXTURES, save_all, scale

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
    for case in ("on one card", "`l2.latency` +3%", "`check` of each", "`compare` with a second"):
        assert case in done.stdout


def test_a_wrong_verdict_is_counted(gate_rates, tmp_path):
    first, second = (json.loads(min(IDLE.iterdir()).read_text()) for _ in range(2))
    second["device"]["uuid"] = "GPU-another"
    save_all(tmp_path, [first, scale(second, "l1.latency", 1.5)])
    done = gate_rates(tmp_path)
    assert done.returncode == 1
    assert "from two cards | exit 0 | 1 of 2 |" in done.stdout
    assert "l1.latency (exit 1)" in done.stderr


def test_every_subcommand_reads_a_baseline_of_real_runs(memstrata):
    run = min(IDLE.iterdir())
    assert memstrata("baseline", run, run, "-o", "base.json").returncode == 0
    for command in (["show"], ["check"], ["compare", run], ["fleet", run, "-o", "fleet"],
                    ["export", "--format", "csv"], ["report", "-o", "report"],
                    ["plot", "-o", "plots", "--probe", "shared"]):
        done = memstrata(*command, "base.json")
        assert done.returncode == 0, done.stderr
