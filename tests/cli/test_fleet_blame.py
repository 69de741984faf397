"""Whom fleet blames: faults that many cards share, and differences that are no card's fault."""

import json

import pytest
from gate_runs import move_clock, named, real_run, save_all, scale, scale_all

READ = "dram.read_bandwidth"
UNKNOWN = "A model with no reference"


def card(host, slot=0, day=1, model="h100", **facts):
    result = real_run(model)
    result["host"].update(name=f"node{host}", gpus=2)
    result["run"]["started"] = f"2026-03-{day:02}T02:00:00Z"
    result["device"].update({"uuid": f"GPU-{host}-{slot}", "pci_address": f"0000:{slot:02}:00.0", **facts})
    return result


@pytest.fixture
def fleet(memstrata, tmp_path):
    """The exit code, the hosts to drain, and the faults and warnings of each file by its index."""
    def run(results, *options):
        paths = save_all(tmp_path, results)
        done = memstrata("fleet", *paths, "--format=json", *options)
        verdict = json.loads(done.stdout)
        indexes = {str(path): index for index, path in enumerate(paths)}
        troubles = {indexes.get(case["file"]): {each["name"] for each in case["faults"] + case["warnings"]}
                    for case in verdict["cases"] if case["faults"] or case["warnings"]}
        return done.returncode, sorted({gpu["host"] for gpu in verdict["drain"]}), troubles

    return run


CLEAN = (0, [], {})


def test_ecc_off_everywhere_is_found_by_the_reference(fleet):
    assert fleet([card(host, ecc=False) for host in (0, 1)]) == (0, [], {0: {"ecc_mode"}, 1: {"ecc_mode"}})
    assert fleet([card(host, ecc=False, name=UNKNOWN) for host in (0, 1)], "--strict") == CLEAN


def test_the_card_with_ecc_on_is_not_blamed_by_a_faster_majority(fleet):
    results = [card(host, name=UNKNOWN, ecc=host == 2) for host in range(3)]
    scale_all(results[2], "dram.*_bandwidth", 0.88)
    assert fleet(results, "--strict") == (1, ["node0", "node1"], {0: {"ecc_mode"}, 1: {"ecc_mode"}})
    assert fleet([*results[:2], scale(results[2], "l2.read_bandwidth", 0.88)])[1] == ["node2"]


def test_a_card_of_another_model_than_its_hosts_others(fleet):
    results = [card(0, 0, model="h200"), card(0, 1), card(0, 2, model="h200")]
    assert fleet(results) == (0, [], {1: {"mixed_models"}})
    assert fleet(results, "--strict", "--ignore=mixed_models") == CLEAN


@pytest.mark.parametrize("facts", [{"integrated": True}, {"kind": "cpu"}, {"display_active": True},
                                   {"mig": True}, {"pci_address": "0000:00:00.0"}])
def test_some_devices_differ_from_their_hosts_cards_by_design(fleet, facts):
    assert fleet([card(0), card(0, 1, name=UNKNOWN, **facts)], "--strict", "--ignore=display") == CLEAN


@pytest.mark.parametrize("fact, value", [("generation", 4), ("width", 8)])
def test_a_slot_that_is_slower_than_its_hosts_others(fleet, fact, value):
    slow = {f"link_{fact}": value, f"link_{fact}_max": value}
    results = [card(0, name=UNKNOWN), card(0, 1, name=UNKNOWN, **slow)]
    assert fleet(results) == (0, [], {1: {f"link.{fact}"}})
    for found in scale_all(results[1], "pinned.*_bandwidth", 0.5)["findings"]:
        if found["id"].startswith("pinned.") and found.get("limit"):
            found["limit"] /= 2
    assert fleet(results)[1] == ["node0"]
    assert fleet(results, "--strict", f"--ignore=link.{fact}") == CLEAN


def test_a_missing_host_fails_and_drains_none(fleet, memstrata, tmp_path):
    results = [card(0), card(0, 1), card(1), card(1, 1)]
    assert fleet(results, "--expect-hosts=2") == CLEAN
    assert fleet(results, "--expect-hosts=3") == (1, [], {None: {"host_count"}})
    assert fleet(results, "--expect-hosts=3", "--ignore=host_count") == CLEAN
    for form in ("text", "markdown", "junit"):
        done = memstrata("fleet", *tmp_path.glob("*.json"), "--expect-hosts=3", f"--format={form}")
        assert "hosts are missing" in done.stdout and "hosts with a result: 2" in done.stdout


def test_cards_that_only_peers_judged_get_a_warning(fleet, tmp_path):
    results = [card(host, name=UNKNOWN) for host in (0, 1)]
    for result in results:
        for found in result["findings"]:
            found.pop("limit", None)
    assert fleet(results) == (0, [], {0: {"reference"}, 1: {"reference"}})
    assert fleet(results, "--strict")[:2] == (1, [])
    assert fleet([*results, card(2)], "--strict", "--reference", tmp_path / "run0.json") == CLEAN


def test_a_blind_card_fails_a_strict_fleet_and_is_not_drained(fleet):
    results = [card(0), card(1, unavailable={"throttle_reasons": "NVML: Driver Not Loaded"})]
    assert fleet(results, "--strict") == (1, [], {1: {"nvml"}})


def broken(result):
    result["device"]["row_remap_pending"] = True
    return scale(result, READ, 0.9)


OTHER_VENDOR = {"backend": "opencl", "platform": "Made-up OpenCL"}


@pytest.mark.parametrize("facts", [{}, OTHER_VENDOR, {**OTHER_VENDOR, "uuid": ""}])
def test_only_a_cards_latest_result_counts(fleet, facts):
    peer = card(1, day=20, **facts)
    assert fleet([broken(card(0, **facts)), card(0, day=20, **facts), peer], "--strict") == CLEAN
    assert fleet([card(0, **facts), broken(card(0, day=20, **facts)), peer])[:2] == (1, ["node0"])


def test_a_result_from_the_future_hides_no_other(fleet):
    misdated = card(0)
    misdated["run"]["started"] = "2999-01-01T02:00:00Z"
    assert fleet([broken(card(0)), misdated, card(1)])[:2] == (1, ["node0"])


def test_the_only_advice_on_a_replaced_card_is_to_remove_its_file(memstrata, tmp_path):
    paths = save_all(tmp_path, [broken(card(0)), card(0, day=2, uuid="GPU-new")])
    [step] = json.loads(memstrata("fleet", *paths, "--format=json").stdout)["next_steps"]
    assert step.startswith("replaced: remove")


def test_a_repaired_card_may_come_back_in_another_host(fleet):
    moved = [broken(card(0)), card(1, day=2, uuid="GPU-0-0")]
    assert fleet([*moved, card(0, day=2, uuid="GPU-new")], "--strict") == CLEAN
    assert fleet(moved) == (0, [], {0: {"stale"}}), "the hosts may have two cards with one UUID"
    assert fleet(moved, "--strict")[:2] == (1, [])


@pytest.mark.parametrize("first, second", [
    pytest.param(card(0, **OTHER_VENDOR), card(1, day=2, uuid="GPU-0-0", **OTHER_VENDOR), id="one UUID"),
    pytest.param(card(0), card(1, uuid="GPU-0-0"), id="one UUID at one time"),
    pytest.param(card(0, uuid="", pci_address=""), card(0, day=2, uuid="", pci_address=""), id="no name"),
    pytest.param(card(0, mig=True), card(0, day=2, mig=True), id="slices"),
    pytest.param(card(0), card(0, day=2, backend="opencl", platform="NVIDIA CUDA"), id="back ends"),
])
def test_no_result_hides_one_that_may_be_of_another_card(fleet, first, second):
    assert fleet([broken(first), second])[:2] == (1, ["node0"])


def test_a_host_is_not_drained_for_a_card_that_it_no_longer_has(fleet):
    dead = card(0) | {"device": {"name": "unknown GPU"}, "findings": [], "probes": []}
    dead["run"]["complete"] = False
    for old in (broken(card(0)), dead):
        assert fleet([old, card(0, day=2, uuid="GPU-new")])[:2] == (1, [])
        assert fleet([old, card(0, uuid="GPU-new")])[:2] == (1, ["node0"])


@pytest.mark.parametrize("l2_follows", [False, True])
def test_a_power_cap_explains_a_low_clock_and_nothing_else(fleet, l2_follows):
    slow = move_clock(card(2), 0.7, l2_follows)
    dram, l2 = (named(slow, f"{level}.write_bandwidth")["value"] for level in ("dram", "l2"))
    scale(slow, "dram.write_bandwidth", min(1, 0.97 * l2 / dram))
    results = [card(0), card(1), slow]
    assert fleet(results)[:2] == (1, ["node2"])
    slow["device"]["throttle_reasons"] = ["power_cap"]
    assert fleet(results) == (0, [], {2: {"clock", "throttling.power_cap"}})
    scale(slow, READ, 0.95)
    assert fleet(results)[:2] == (1, ["node2"])


def test_a_far_numa_node_drains_no_host(fleet):
    results = [card(0), card(1), scale_all(card(2), "pinned.???_bandwidth", 0.5)]
    assert fleet(results)[:2] == (1, ["node2"])
    results[2]["host"].update(numa_node=0, gpu_numa_node=1)
    assert fleet(results)[:2] == (4, [])


def test_an_older_releases_tolerance_drains_no_card(fleet):
    results = [card(0), card(1), scale(card(2), READ, 0.99)]
    named(results[0], READ)["tolerance_other_card"] = 0.005
    assert fleet(results)[:2] == (1, ["node2"])
    results[0]["tool"]["version"] = "0.0.9"
    assert fleet(results) == fleet(results[::-1]) == CLEAN
