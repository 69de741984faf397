"""Tests that need a GPU. Without one, they skip."""

import json
import os
import subprocess

import pytest

NOT_MEASURED = 3


@pytest.fixture(scope="session")
def executable():
    path = os.environ["MEMSTRATA"]
    trial = subprocess.run([path, "run", "register.latency", "-q", "-o", "-"],
                           capture_output=True, text=True, check=False)
    if trial.returncode == NOT_MEASURED and not trial.stdout:
        pytest.skip(trial.stderr.strip())
    return path


@pytest.fixture(scope="session")
def measure(executable, tmp_path_factory):
    """Runs `memstrata run`, which must succeed, and returns its result."""

    def run(*arguments, under=()):
        output = tmp_path_factory.mktemp("run") / "result.json"
        command = [*under, executable, "run", "-q", "-o", output, "--timeout", "300", *map(str, arguments)]
        process = subprocess.run(command, capture_output=True, text=True, check=False)
        assert process.returncode == 0, process.stderr
        return json.loads(output.read_text())

    return run


@pytest.fixture(scope="session")
def default_runs(measure):
    return [measure("--seed", seed) for seed in range(1, 6)]
