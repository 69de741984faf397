"""What is published names no host, and has each label as it was typed or not at all."""

import base64
import json
import re

import pytest
from drawn_runs import made_up, save
from gate_runs import real_run

EXPORTS = ["csv", "markdown", "latex", "benchmark-json"]
UUID = "GPU-7efe82f5-291e-14e9-9f22-de7267ff6e8b"


def run_on(host, label=None, model="NVIDIA H100 80GB HBM3"):
    result = made_up(model) | {"host": {"name": host}}
    result["probes"] = result["probes"][2:3]
    result["device"].update(uuid=UUID, pci_address="0000:3b:00.0", backend="cuda", kind="gpu")
    result["run"]["label"] = label
    return result


@pytest.fixture(params=[*EXPORTS, "plot", "report"])
def published(request, memstrata, tmp_path):
    """All the text that one way of publishing gives, and what it says on standard error."""
    def run(*arguments):
        out = tmp_path / f"out{len(list(tmp_path.iterdir()))}"
        way = ["export", "--format", request.param] if request.param in EXPORTS else [request.param]
        done = memstrata(*way, *arguments, "-o", out)
        assert done.returncode == 0, done.stderr
        text = "".join(path.read_text() for path in (out.iterdir() if out.is_dir() else [out]))
        pictures = re.findall(r'base64,([^"]*)"', text)
        return text + "".join(base64.b64decode(each).decode() for each in pictures), done.stderr

    return run


@pytest.fixture
def anonymous(memstrata, tmp_path):
    def run(result):
        return json.loads(memstrata("export", save(tmp_path / "in.json", result), "--format=json").stdout)

    return run


def test_a_file_that_no_longer_knows_its_host_is_not_named_after_it(published, anonymous, tmp_path):
    files = [save(tmp_path / f"{host}.json", anonymous(run_on(host))) for host in ("quokka1", "quokka2")]
    text, _ = published(*files)
    assert "quokka" not in text and "H100" in text
    assert "quokka2" in published(*files, "--identify")[0]


def test_a_label_that_names_its_host_is_left_out_with_a_note(published, tmp_path):
    files = [save(tmp_path / f"{i}.json", run_on("quokka1", label)) for i, label in enumerate(["QUOKKA1b", "tuned"])]
    text, said = published(*files)
    assert "quokka" not in text.lower() and "tuned" in text
    assert said.count("\n") == 1 and "--name" in said
    assert published(*files, "--name=a", "--name=b")[1] == ""


@pytest.mark.parametrize("host, label", [
    *(("node-07.example.org", label) for label in (
        "node-07", "NODE-07 at night", "Node_07", "node07", "runnode-07b", "node-07.example.org")),
    ("10.1.2.3", "on 10.1.2.3"), ("4090box.lan", "4090BOX"), ("größe", "Größe 2"),
    ("h100.example.org", "h100.example.org"),
    *(("a-host", label) for label in (UUID, UUID.upper(), "card 7efe82f5", "0000:3B:00.0"))])
def test_a_name_is_found_however_it_is_written(anonymous, host, label):
    assert anonymous(run_on(host, label))["run"]["label"] is None


@pytest.mark.parametrize("host, label", [
    ("h100", "h100 pcie"), ("H100.example.org", "H100 PCIe"), ("h100-07", "h100 pcie"),
    ("node-07.example.org", "node 8, for example"), ("10.1.2.3", "driver 510"), ("", "at 10:35:01.5")])
def test_any_other_label_stays_as_it_was_typed(anonymous, host, label):
    assert anonymous(run_on(host, label))["run"]["label"] == label


@pytest.mark.parametrize("host", ["gpu", "cuda", "vm"])
def test_a_host_with_a_common_name_costs_no_fact_and_no_message(anonymous, host):
    result = run_on(host)
    result["device"]["unavailable"] = {"ecc": "NVML: this GPU has no ECC, says CUDA through libnvml"}
    public = anonymous(result)
    del result["device"]["uuid"], result["device"]["pci_address"]
    assert public["device"] == result["device"]


def test_a_baseline_names_none_of_its_hosts_or_files(memstrata, tmp_path):
    files = []
    for index in range(5):
        result = real_run(night=index) | {"host": {"name": f"quokka{index}"}}
        result["run"]["label"] = f"quokka{index}"
        next(each for each in result["findings"] if each["id"] == "l1.latency")["value"] *= 1.05 if index == 3 else 1
        files.append(save(tmp_path / f"quokka{index} at night", result))
    assert memstrata("baseline", *files, "-o", "base.json").returncode == 0
    assert "quokka3" in (tmp_path / "base.json").read_text()
    public = memstrata("export", "base.json", "--format=json").stdout
    assert "quokka" not in public and json.loads(public)["run"]["warnings"]
