"""A node's nightly job: baseline and compare with a folder that holds one baseline for each card."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from gate_runs import cases, not_passed, real_run, save_all, scale

READ = "dram.read_bandwidth"
OTHER_VENDOR = {"backend": "opencl", "platform": "Made-up OpenCL", "uuid": "GPU-alike"}


def card(slot, night, host="node0", **facts):
    """Each card is 1.5% slower than the one before, so only its own baseline passes it."""
    result = scale(real_run(night=night), READ, 1 - 0.015 * slot)
    result["host"]["name"] = host
    result["device"].update({"uuid": f"GPU-{host}-{slot}", "pci_address": f"0000:{slot:02}:00.0", **facts})
    return result


def cards(night, **facts):
    return [card(slot, night, **facts) for slot in range(3)]


@pytest.fixture
def record(memstrata, tmp_path):
    return lambda results: memstrata("baseline", *save_all(tmp_path, results), "-o", "bases/")


@pytest.fixture
def compare(memstrata, tmp_path):
    return lambda results, *options: memstrata(
        "compare", "bases", *(path.name for path in save_all(tmp_path, results)), "--format=json", *options)


@pytest.mark.parametrize("facts", [{}, OTHER_VENDOR])
def test_each_card_is_held_to_its_own_baseline(record, compare, tmp_path, facts):
    others = cards(1, host="n" * 120, **facts)
    assert record(cards(1, **facts) + cards(2, **facts) + others).returncode == 0
    assert sorted(json.loads(path.read_text())["run"]["merged_runs"]
                  for path in (tmp_path / "bases").iterdir()) == [1, 1, 1, 2, 2, 2]
    tonight = cards(3, **facts)[::-1]
    assert compare(tonight, "--strict").returncode == 0
    scale(tonight[2], READ, 0.985)
    done = compare(tonight)
    assert (done.returncode, not_passed(done)) == (1, [f"run2.json: {READ}"])
    assert [gpu["outcome"] for gpu in json.loads(done.stdout)["gpus"]] == ["passed", "passed", "failed"]


def test_every_format_names_the_card_and_the_finding(record, compare):
    record(cards(1))
    tonight = cards(2)
    scale(tonight[1], READ, 0.95)
    for form in ("text", "markdown"):
        text = compare(tonight, f"--format={form}").stdout
        assert "of 3 GPUs, 1 failed, 2 passed" in text and "GPU-node0-1" in text
        assert any("run1.json" in line and "dram.read" in line for line in text.splitlines())
    assert ElementTree.fromstring(compare(tonight, "--format=junit").stdout)[0].get("failures") == "1"


def test_a_vanished_card_fails_and_a_new_one_is_undecided(record, compare):
    record(cards(1))
    done = compare(cards(2)[:2])
    assert (done.returncode, not_passed(done)) == (1, ["bases/GPU-node0-2.json: gpu_count"])
    assert compare(cards(2)[:2], "--ignore=gpu_count").returncode == 0
    done = compare([*cards(2), card(3, 2)])
    assert (done.returncode, not_passed(done)) == (4, ["run3.json: base"])
    done = compare([*cards(2), card(3, 2, ecc_uncorrected_new=1)])
    assert (done.returncode, cases(done)["run3.json: new.ecc"]["outcome"]) == (1, "failed")


def test_a_folder_that_cannot_serve_is_refused(record, compare, memstrata, tmp_path):
    done = memstrata("compare", "bases/", *save_all(tmp_path, cards(1)))
    assert done.returncode == 2 and "cannot read bases/" in done.stderr
    record(cards(1))
    (tmp_path / "bases/copy.json").write_bytes((tmp_path / "bases/GPU-node0-0.json").read_bytes())
    done = compare(cards(2))
    assert done.returncode == 2 and "are of one card" in done.stderr


def test_no_baseline_is_written_unless_all_can_be(record, tmp_path):
    assert record([card(0, 1), card(1, 1, ecc_uncorrected_new=1)]).returncode == 4
    assert not (tmp_path / "bases").exists()
    (tmp_path / "bases").mkdir()
    (tmp_path / "bases/GPU-node0-1.json").write_text(json.dumps(card(1, 5)))
    done = record(cards(1))
    assert done.returncode == 2 and "holds a measurement" in done.stderr
    assert len(list((tmp_path / "bases").iterdir())) == 1


def test_one_base_can_judge_several_results(memstrata, tmp_path):
    paths = save_all(tmp_path, [card(0, 1), card(0, 2), card(2, 2)])
    done = memstrata("compare", *paths, "--format=json")
    assert (done.returncode, not_passed(done)) == (1, [f"{paths[2]}: {READ}"])


@pytest.fixture
def shell(tmp_path):
    """Runs an example's script, with the double's two GPUs behind `memstrata run`."""
    double = Path(os.environ["MEMSTRATA_DOUBLE"])
    stand_in = f"""memstrata() {{
        if [ "$1" = run ]; then "{double}" run basic "${{@:2}}"
        else "{os.environ['MEMSTRATA']}" "$@" --ignore link.width; fi
    }}\n"""
    return lambda script, **variables: subprocess.run(
        ["bash", "-eo", "pipefail", "-c", stand_in + script], cwd=tmp_path, check=False, text=True,
        capture_output=True, env={**os.environ, "LD_LIBRARY_PATH": str(double.parent), "DOUBLE_GPUS": "2",
                                  **variables})


def test_the_github_example_judges_every_gpu(root, tmp_path, shell):
    workflow = yaml.safe_load((root / "docs/examples/github-workflow.yml").read_text())
    scripts = [step["run"] for job in ("renew", "gate") for step in workflow["jobs"][job]["steps"]
               if "run" in step and "git add" not in step["run"]]
    done = shell("\n".join(scripts), **workflow["env"], GITHUB_STEP_SUMMARY="summary.md")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "of 2 GPUs, 2 passed" in (tmp_path / "summary.md").read_text()


def test_the_kubernetes_example_names_nodes(root, shell):
    job = yaml.safe_load((root / "docs/examples/kubernetes-job.yaml").read_text())
    [container] = job["spec"]["template"]["spec"]["containers"]
    [variable] = container["env"]
    assert variable["valueFrom"]["fieldRef"]["fieldPath"] == "spec.nodeName"
    script = container["args"][0].replace("/results/", "results/") + "memstrata fleet results/*/*.json"
    done = shell(script, **{variable["name"]: "worker-7"}, DOUBLE_SICK="remap_failed")
    assert done.stdout.startswith("FAIL: drain worker-7;"), done.stdout + done.stderr
