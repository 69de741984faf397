"""The recorded runs meet the bands that live runs must meet."""

import json
import runpy
from pathlib import Path

import pytest

CHECKS = runpy.run_path(str(Path(__file__).parents[1] / "gpu" / "bands.py"))["CHECKS"]


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("card", ["h100", "h200"])
def test_recorded_run(card, check, root):
    check([json.loads((root / "reports" / "reference" / f"{card}.json").read_text())])
