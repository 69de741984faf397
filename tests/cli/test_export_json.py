"""memstrata export --format json: a whole result that does not say where it was measured."""

import json

import jsonschema
import pytest
from drawn_runs import assert_holds, save
from gate_runs import FIXTURES

RECORDED = sorted(FIXTURES.glob("runs/idle/*.json"))


@pytest.fixture
def publish(memstrata, tmp_path):
    def run(path, *options):
        output = tmp_path / f"public-{len(list(tmp_path.iterdir()))}.json"
        done = memstrata("export", path, "--format=json", "-o", output, *options)
        assert done.returncode == 0, done.stderr
        return output

    return run


def test_the_identity_is_gone_unless_it_is_asked_for(publish, tmp_path):
    result = json.loads(RECORDED[0].read_text())
    result["host"]["name"] = "secret7.example.org"
    identity = ["secret7", result["device"]["uuid"], result["device"]["pci_address"]]
    text = " on ".join(identity)
    result["run"].update(label=text, warnings=[text], error=text)
    result["device"]["unavailable"] = {"ecc": text}
    result["findings"][0].update(reason=text, remark=text)
    result["probes"][0]["reason"] = result["probes"][0]["series"][0]["points"][0]["reason"] = text
    path = save(tmp_path / "run.json", result)
    assert not any(word in publish(path).read_text() for word in identity)
    assert all(word in publish(path, "--identify").read_text() for word in identity)
    assert json.loads(publish(path, "--name=ours").read_text())["run"]["label"] == "ours"


def test_all_else_is_kept_and_valid(publish, root):
    public = publish(RECORDED[0])
    original = json.loads(RECORDED[0].read_text())
    del original["host"]["name"], original["device"]["uuid"], original["device"]["pci_address"]
    result = json.loads(public.read_text())
    assert_holds(result, original)
    jsonschema.validate(result, json.loads((root / "reports/result/result.schema.json").read_text()))
    assert publish(public).read_bytes() == public.read_bytes()


def test_every_subcommand_reads_it(memstrata, publish):
    public = [publish(path) for path in RECORDED]
    assert memstrata("show", "--all", public[0]).stdout == memstrata("show", "--all", RECORDED[0]).stdout
    for command, count in (("check", 1), ("compare", 2), ("fleet", 3), ("trend", 3)):
        assert (memstrata(command, *public[:count]).returncode ==
                memstrata(command, *RECORDED[:count]).returncode != 2), command
    for command in ("baseline -o base.json", "analyze -o again.json", "report -o report",
                    "plot -o figures --probe=hierarchy", "export --format=prometheus"):
        done = memstrata(*command.split(), public[0])
        assert done.returncode == 0, done.stderr


def test_it_takes_one_file_and_replaces_no_result(memstrata, publish):
    done = memstrata("export", *RECORDED, "--format=json")
    assert (done.returncode, done.stdout) == (2, "") and "export each by itself" in done.stderr
    done = memstrata("export", RECORDED[1], "--format=json", "-o", publish(RECORDED[0]))
    assert done.returncode == 2 and "holds a measurement" in done.stderr
