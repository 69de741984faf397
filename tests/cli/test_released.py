"""The files that releases wrote open whole. fixtures/released holds them unedited, for good."""

import json

import pytest
from drawn_runs import REFERENCE, assert_holds
from gate_runs import FIXTURES

RELEASED = sorted(FIXTURES.glob("released/*/*.json"))
each_release = pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")


@each_release
def test_every_key_and_value_is_read(memstrata, path):
    original = json.loads(path.read_text())
    assert original["tool"]["version"] == path.parent.name
    assert_holds(json.loads(memstrata("export", path, "--format=json", "--identify").stdout), original)


@each_release
def test_every_subcommand_takes_it(memstrata, path):
    for command in (["show", "--all"], ["check"], ["compare", path], ["baseline", "-o", "base.json"],
                    ["analyze", "-o", "again.json"], ["export", "--format=latex"], ["report", "-o", "report"]):
        done = memstrata(*command, path)
        assert done.returncode == 0, done.stdout + done.stderr


def test_no_other_recorded_run_needs_the_upgrade_of_old_files():
    others = [*REFERENCE.glob("*.json"), *FIXTURES.glob("runs/*/*.json")]
    assert others
    for path in others:
        result = json.loads(path.read_text())
        assert all("clock" in each for each in result["findings"]), path
        assert all(each.get("section") for each in result["probes"]), path
