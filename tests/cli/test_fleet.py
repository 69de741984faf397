"""fleet, on made-up results."""

import json
import random
from xml.etree import ElementTree

import pytest
from gate_runs import drop, healthy, named, probe_named, save_all, scale

READ = "dram.read_bandwidth"


@pytest.fixture
def fleet(memstrata, tmp_path):
    return lambda results, *options: memstrata("fleet", *save_all(tmp_path, results),
                                               "--format=json", *options)


def cards(count):
    return [healthy(card) for card in range(count)]


def faults(done):
    return {case["host"]: [fault["name"] for fault in case["faults"]]
            for case in json.loads(done.stdout)["cases"] if case["faults"]}


def test_an_outlier_is_named_by_host_uuid_and_finding(fleet):
    results = cards(6)
    scale(results[4], READ, 0.96)
    scale(results[2], READ, 1.1)
    done = fleet(results, "--format=text")
    row, = [line for line in done.stdout.splitlines() if READ in line]
    assert done.returncode == 1
    assert row.split()[:3] == ["node4", "GPU-0004", READ] and "-4.00%" in row
    suite = ElementTree.fromstring(fleet(results, "--format=junit").stdout)[0]
    assert (suite.get("tests"), suite.get("failures")) == ("6", "1")
    assert fleet(results, "--tolerance", "dram=5").returncode == 0
    assert fleet(results, "--ignore", READ).returncode == 0
    assert fleet(results, "--only", "hbm").returncode == 2


def test_each_model_is_judged_by_itself(fleet):
    faster = [scale(healthy(card, "Faster GPU"), READ, 1.2) for card in (7, 8, 9, 10)]
    done = fleet(cards(3) + faster + [healthy(11, "Lone GPU")])
    assert done.returncode == 0
    assert [model["files"] for model in json.loads(done.stdout)["models"]] == [3, 4, 1]


@pytest.mark.parametrize("name, factor", [(READ, 0.96), ("l2.latency", 1.06)])
def test_of_two_cards_the_worse_is_the_outlier(fleet, name, factor):
    results = [healthy(0), scale(healthy(1), name, factor)]
    assert faults(fleet(results)) == faults(fleet(results[::-1])) == {"node1": [name]}


def test_scatter_raises_no_alarm_and_hides_no_fault(fleet):
    dice = random.Random(2)
    results = cards(200)
    for result in results:
        scale(result, "l2.latency", dice.gauss(1, 0.014))
        scale(result, "pinned.h2d_bandwidth", dice.choice([1, 0.85]))
        scale(result, "pageable.h2d_bandwidth", dice.uniform(0.3, 1))
    scale(results[7], "l2.latency", 1.12)
    scale(results[9], "pinned.h2d_bandwidth", 0.5)
    assert faults(fleet(results)) == {"node7": ["l2.latency"], "node9": ["pinned.h2d_bandwidth"]}


def test_many_bad_cards_do_not_excuse_each_other(fleet):
    results = cards(20)
    for result in results[:10]:
        scale(result, "l2.latency", 1.15)
    assert len(faults(fleet(results))) == 10


def test_a_fault_that_all_share_is_found(fleet):
    results = cards(3)
    for result in results:
        result["device"]["link_width"] = 8
    assert list(faults(fleet(results)).values()) == [["link.width"]] * 3


@pytest.mark.parametrize("change, code, name", [
    (lambda run: drop(run, READ), 1, READ),
    (lambda run: named(run, READ).update(value=None), 1, READ),
    (lambda run: named(run, READ).update(reason="above its limit"), 1, READ),
    (lambda run: named(scale(run, READ, 0.96), READ).update(tolerance_other_card=1), 1, READ),
    (lambda run: run["run"].update(complete=False), 1, "complete"),
    (lambda run: run.update(findings=[]), 1, "findings"),
    (lambda run: scale(run, READ, 0.5)["run"].update(shared_gpu=True), 4, "exclusive"),
    (lambda run: probe_named(run, "shared.tile").update(version=2), 4, "shared.padding_gain"),
])
def test_an_odd_file_does_not_pass(fleet, change, code, name):
    results = cards(4)
    change(results[0])
    done = fleet(results)
    assert (done.returncode, faults(done)) == (code, {"node0": [name]})


def test_a_bad_file_exits_2_and_the_rest_are_still_judged(memstrata, tmp_path):
    paths = save_all(tmp_path, [*cards(3), scale(healthy(3), READ, 0.96)])
    paths[0].write_text("")
    done = memstrata("fleet", *paths)
    assert done.returncode == 2
    assert "run0.json: the file is empty" in done.stderr
    assert "node3" in done.stdout


def test_each_model_is_plotted_with_its_outliers(fleet, tmp_path):
    results = cards(4) + [healthy(5, "Other `touch ran` 'GPU' <&>")]
    scale(results[2], READ, 0.96)
    assert fleet(results, "-o", "new/plots").returncode == 1
    first, second = (list(ElementTree.parse(path).getroot().itertext())
                     for path in sorted((tmp_path / "new/plots").glob("*.svg")))
    assert {READ, "node2", "2000 GB/s, 2.5%"} <= set(first)
    assert "Other `touch ran` 'GPU' <&>, 100 SMs: 1 file" in second
    data, = (tmp_path / "new/plots").glob("fleet-1-*.dat")
    assert [line.split()[1:3] for line in data.read_text().splitlines()
            if line.endswith(" 1")] == [["1.60", "1"]]


def test_a_plot_does_not_overwrite_an_input(memstrata, tmp_path):
    path = save_all(tmp_path, cards(1))[0].rename(tmp_path / "fleet-1-Made-up_GPU__100_SMs.dat")
    before = path.read_bytes()
    done = memstrata("fleet", path, "-o", ".")
    assert (done.returncode, path.read_bytes()) == (2, before)
    assert path.name in done.stderr
