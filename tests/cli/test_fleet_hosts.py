"""fleet as an operator uses it, on copies of a recorded run that stand for the cards of many hosts."""

import json
import random
from datetime import datetime, timedelta, timezone

import pytest
from gate_runs import drop, named, probe_named, real_run, save_all, scale

READ = "dram.read_bandwidth"


def abridged(result):
    """Without the curves and most of the prose, which would only slow the tests."""
    result["probes"] = [{key: probe[key] for key in ("name", "version", "status", "x")}
                        for probe in result["probes"]]
    for found in result["findings"]:
        found.pop("advice", None)
    del result["host"]["gpus"]  # The hosts here have other counts than the recorded one.
    return json.dumps(result)


RECORDED = abridged(real_run("h200"))


def card(host, slot=0):
    result = json.loads(RECORDED)
    result["host"] = {"name": f"node{host}"}
    result["device"].update(uuid=f"GPU-{host}-{slot}", pci_address=f"0000:{slot:02}:00.0")
    return result


def cards(hosts, slots=1):
    return [card(host, slot) for host in range(hosts) for slot in range(slots)]


@pytest.fixture
def fleet(memstrata, tmp_path):
    return lambda results, *options: memstrata("fleet", *save_all(tmp_path, results),
                                               "--format=json", *options)


def listed(done, kind):
    """The names of the "faults" or "warnings" of each host that has any."""
    found = {}
    for case in json.loads(done.stdout)["cases"]:
        for fault in case[kind]:
            found.setdefault(case["host"], set()).add(fault["name"])
    return found


def test_a_healthy_fleet_passes_with_nothing_to_do(fleet):
    done = fleet(cards(3, 2), "--strict", "--expect-gpus=2")
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["drain"], verdict["next_steps"]) == (0, [], [])


def test_the_verdict_begins_with_the_hosts_to_drain(fleet):
    results = cards(4, 2)
    scale(results[5], READ, 0.9)["run"]["label"] = "rack7-slot2"
    results[1]["device"]["ecc_uncorrected_new"] = 1
    drop(results[6], "l2.latency")
    done = fleet(results, "--format=text")
    first, _, *drains = done.stdout.splitlines()[:4]
    assert done.returncode == 1 and first.startswith("FAIL: drain node0, node2; of 8 files, 3 failed")
    assert drains == ["Drain: host node0, PCI 0000:01:00.0",
                      "Drain: rack7-slot2, host node2, PCI 0000:01:00.0"]
    assert [(gpu["label"], gpu["host"], gpu["pci_address"])
            for gpu in json.loads(fleet(results).stdout)["drain"]] == [
                (None, "node0", "0000:01:00.0"), ("rack7-slot2", "node2", "0000:01:00.0")]


@pytest.mark.parametrize("change, name", [
    (lambda run: run["device"].update(throttle_reasons=["power_cap"]), "throttling.power_cap"),
    (lambda run: run["device"].update(ecc=False), "ecc_mode"),
    (lambda run: run["device"].update(driver="535.1"), "driver"),
    (lambda run: run["run"].update(started="2020-01-01T00:00:00Z"), "stale"),
    (lambda run: run["host"].update(gpus=7), "gpu_count"),
])
def test_a_warning_passes_unless_strict_and_can_be_waived(fleet, change, name):
    results = cards(3)
    for result in results:
        result["host"]["gpus"] = 8
    change(results[1])
    done = fleet(results)
    assert (done.returncode, listed(done, "warnings")) == (0, {"node1": {name}})
    assert json.loads(done.stdout)["next_steps"] and not json.loads(done.stdout)["drain"]
    assert listed(fleet(results, "--strict"), "faults") == {"node1": {name}}
    assert fleet(results, "--strict", "--ignore", name).returncode == 0


def test_a_warning_that_all_share_takes_few_lines(fleet):
    results = cards(30)
    for result in results:
        result["device"]["throttle_reasons"] = ["power_cap"]
    text = fleet(results, "--format=text").stdout
    assert len(text.splitlines()) < 25 and "on 20 more" in text


def test_max_age_finds_a_fleet_that_is_all_stale(fleet):
    results = cards(3)
    for result, days in zip(results, (1, 3, 3)):
        started = datetime.now(timezone.utc) - timedelta(days=days)
        result["run"]["started"] = started.isoformat()
    assert not listed(fleet(results), "warnings")
    assert listed(fleet(results, "--max-age=2"), "warnings") == {"node1": {"stale"}, "node2": {"stale"}}


def test_a_card_with_fewer_sms_than_its_namesakes_is_named(fleet):
    results = cards(4)
    for result in results:
        result["device"]["name"] = "A model with no reference"
    for result in results[1:]:
        result["device"]["sm_count"] = 124
    assert listed(fleet(results), "faults") == {f"node{host}": {"sm_count"} for host in (1, 2, 3)}
    for result in results[1:]:
        result["device"]["mig"] = True
    assert fleet(results).returncode == 0


def test_a_host_with_fewer_gpus_is_a_warning_or_a_fault(fleet):
    results = cards(3, 3)[:-1] + [card(2, 0)]
    for slot in range(2):
        results.append(card(9, slot))
        results[-1]["device"]["name"] = "A model whose hosts have two"
    done = fleet(results)
    assert (done.returncode, listed(done, "warnings")) == (0, {"node2": {"gpu_count"}})
    done = fleet(results, "--expect-gpus", "3")
    assert done.returncode == 1
    assert [gpu["host"] for gpu in json.loads(done.stdout)["drain"]] == ["node2", "node9"]


def test_expect_gpus_cannot_pass_a_result_that_names_no_host(fleet):
    results = cards(2)
    del results[0]["host"]
    assert fleet(results, "--expect-gpus=1").returncode == 4


@pytest.mark.parametrize("count", ["0", "-1", "8x", "", "1.5", "99999999999999999999"])
def test_a_bad_count_is_refused(fleet, count):
    done = fleet(cards(1), "--expect-gpus", count)
    assert done.returncode == 2 and f"'{count}' is not a whole number" in done.stderr


def test_a_gpu_that_failed_to_open_is_drained(fleet):
    results = cards(3)
    results[1].update(findings=[], probes=[], device={"name": "unknown GPU", "gpu_error": "lost"})
    results[1]["run"].update(complete=False, error="cannot open GPU 0")
    done = fleet(results, "--format=text")
    assert done.returncode == 1 and "drain node1;" in done.stdout
    assert "cannot open GPU 0" in done.stdout and "the GPU is lost" in done.stdout


def null_dram(result):
    for found in result["findings"]:
        if found["id"].startswith("dram.") and found["unit"] == "B/s":
            found.update(value=None, low=None, high=None, reason="too little free memory")
    return result


def as_slice(result):
    result["device"]["mig"] = True
    for found in result["findings"]:
        found.pop("limit", None)
    return result


@pytest.mark.parametrize("results, options", [
    (cards(3), ["--ignore", "*"]),
    ([null_dram(card(0))], []),
    ([null_dram(result) for result in cards(3)], []),
    ([as_slice(card(0))], []),
], ids=["ignored", "null", "all null", "lone slice"])
def test_nothing_judged_is_never_a_pass(fleet, results, options):
    done = fleet(results, *options)
    assert done.returncode == 4 and json.loads(done.stdout)["next_steps"]


def test_peers_can_judge_what_health_cannot(fleet):
    results = [as_slice(result) for result in cards(3)]
    assert fleet(results).returncode == 0
    scale(results[1], READ, 0.9)
    assert listed(fleet(results), "faults") == {"node1": {READ}}


def at_clock(result, factor):
    result["device"]["sm_clock_hz"] *= factor
    return scale(result, "shared.read_bandwidth", factor)


def test_figures_within_an_sm_are_judged_per_clock(fleet):
    results = [at_clock(result, factor) for result, factor in zip(cards(5), (1, 0.96, 1, 0.97, 1))]
    options = ["--only", "shared.read_bandwidth", "--only", "sm.clock"]
    assert fleet(results, *options).returncode == 0
    scale(results[1], "shared.read_bandwidth", 0.96)
    at_clock(results[3], 0.85)
    assert listed(fleet(results, *options), "faults") == {"node1": {"shared.read_bandwidth"},
                                                          "node3": {"sm.clock"}}


def upgraded(result):
    """As a later release might measure it: one figure differs, one is gone and one is new."""
    result["tool"]["version"] = "9.0.0"
    probe_named(result, named(result, READ)["probe"])["version"] += 1
    named(result, "l1.latency")["id"] = "l1.hit_latency"
    return scale(result, READ, 0.95)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_each_probe_version_is_judged_among_itself(fleet, count):
    results = [upgraded(result) if host < count else result for host, result in enumerate(cards(6))]
    assert fleet(results).returncode == 0
    scale(results[0], READ, 0.96)
    scale(results[5], READ, 0.96)
    assert listed(fleet(results), "faults") == {"node0": {READ}, "node5": {READ}}


def test_the_order_of_the_files_changes_nothing(memstrata, tmp_path):
    """Every vote here is a tie."""
    results = cards(4)
    for result in results[:2]:
        upgraded(result)["device"].update(ecc=False, driver="600.1")
    scale(results[3], "l2.latency", 1.1)
    dice = random.Random(1)
    paths = save_all(tmp_path, results)
    printed = {memstrata("fleet", *dice.sample(paths, 4)).stdout for _ in range(4)}
    assert len(printed) == 1
    for _ in range(4):
        done = memstrata("fleet", *save_all(tmp_path, dice.sample(results, 4)), "--format=json")
        assert listed(done, "faults") == {"node3": {"l2.latency"}}
        assert listed(done, "warnings") == {"node0": {"ecc_mode"}, "node1": {"ecc_mode"},
                                            "node2": {"driver"}, "node3": {"driver"}}


@pytest.mark.parametrize("label", ["rack", "_" * 70_000], ids=["many faults", "a huge label"])
def test_markdown_fits_in_a_comment(fleet, label):
    results = cards(90)
    for result in results[:40]:
        result["run"]["label"] = label
        for found in result["findings"]:
            if found["unit"] == "B/s" and found["value"]:
                scale(result, found["id"], 0.5)
    done = fleet(results, "--format=markdown")
    assert done.returncode == 1 and len(done.stdout.encode()) < 60_000
    assert "drain node0, node1," in done.stdout and "more, which --format json lists" in done.stdout
    assert "What to do next" in done.stdout
