"""`trend` on histories of a real run, repeated with a little seeded noise."""

import base64
import json
import os
import random
import re
import subprocess
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from drawn_runs import svg_texts
from gate_runs import cases, drop, named, probe_named, real_run, save_all, scale

DRAM, SHARED, L2 = "dram.read_bandwidth", "shared.read_bandwidth", "l2.read_bandwidth"
PINNED, PAGEABLE = "pinned.h2d_bandwidth", "pageable.h2d_bandwidth"
KEPT = {DRAM, SHARED, L2, PINNED, PAGEABLE, "dram.latency", "l1.latency", "l1.line", "tlb.reach"}


def slimmed(result):
    result["findings"] = [found for found in result["findings"] if found["id"] in KEPT]
    result["probes"] = [probe for probe in result["probes"]
                        if any(found["probe"] == probe["name"] for found in result["findings"])]
    result["device"]["driver"] = "580.1"
    named(result, DRAM)["limit"] = 1.1 * named(result, DRAM)["value"]  # room for planted gains
    return result


REAL_RUN = json.dumps(slimmed(real_run("h200")))
TODAY = date.today()


def night(index):
    """Night 0 is yesterday, so no history is too old, whatever its length."""
    return f"{TODAY + timedelta(index - 1)}T02:00:00Z"


def with_noise(run, chance):
    for found in run["findings"]:
        if found["value"] and found.get("source", "measured") == "measured":
            scale(run, found["id"], chance.uniform(0.9995, 1))
    return run


def history(count=30, seed=0, first=0, **facts):
    chance = random.Random(seed)
    runs = [with_noise(json.loads(REAL_RUN), chance) for _ in range(count)]
    for index, run in enumerate(runs, first):
        run["run"]["started"] = night(index)
        run["host"]["name"] = facts.get("host", "node")
        run["device"] |= {name: value for name, value in facts.items() if name != "host"}
    return runs


def holding(done):
    return [change["started"] for change in json.loads(done.stdout)["changes"]
            if change["holds"] and change["judged"]]


def planted(runs, name, factor, first, end=None):
    for run in runs[first:end]:
        scale(run, name, factor)
    return runs


def nulled(runs, name):
    for run in runs:
        named(run, name).update(value=None, low=None, high=None, reason="not determined")


def move_clock(run, factor):
    """What a boost clock does: all of it within an SM, and part of it beyond."""
    run["device"]["sm_clock_hz"] *= factor
    scale(scale(scale(run, SHARED, factor), L2, factor**0.7), "dram.latency", factor**0.5)


def changes(done):
    return [(change["id"], change["kind"], change["started"])
            for change in json.loads(done.stdout)["changes"] if change["id"] != "sm.clock"]


@pytest.fixture
def trend(memstrata, tmp_path):
    def run(runs, *options, form="json"):
        names = [path.name for path in save_all(tmp_path, runs)]
        return memstrata("trend", *names, f"--format={form}", *options)

    return run


def test_the_targets_hold_on_whole_runs(root, tmp_path):
    save_all(tmp_path, [with_noise(real_run("h200"), random.Random(seed)) for seed in range(3)])
    done = subprocess.run([root / "scripts/trend-rates", tmp_path, "--histories", "2", "--memstrata",
                           os.environ["MEMSTRATA"]], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| 2 of 2 |") == 10


def test_a_step_is_placed_sized_and_explained(trend):
    runs = planted(history(), DRAM, 0.99, 17)
    for run in runs[17:]:
        run["device"]["driver"] = "590.1"
        run["tool"]["commit"] = "0123456789ab"
    done = trend(runs)
    [change] = json.loads(done.stdout)["changes"]
    assert done.returncode == 1
    assert changes(done) == [(DRAM, "step", night(17))]
    assert change["change"] == pytest.approx(-0.01, abs=0.001)
    assert change["holds"] and change["file"] == "run17.json"
    assert [each["after"] for each in change["differences"]] == ["590.1", "0123456789ab"]
    text = trend(runs, form="text").stdout
    assert "driver 580.1 -> 590.1" in text and "compare run16.json with run17.json" in text


def test_the_order_of_files_does_not_matter(memstrata, tmp_path):
    runs = planted(history(), DRAM, 0.98, 9)
    named(runs[-1], DRAM)["tolerance"] = 0.012
    paths = save_all(tmp_path, runs)
    in_order = memstrata("trend", "--format=json", *paths)
    random.Random(1).shuffle(paths)
    assert memstrata("trend", "--format=json", *paths).stdout == in_order.stdout
    assert changes(in_order) == [(DRAM, "step", night(9))]


def test_times_in_other_zones_are_put_in_order(trend):
    runs = planted(history(8), DRAM, 0.9, 4)
    runs[3]["run"]["started"] = night(4)[:10] + "T03:00:00.250+09:00"
    runs[4]["run"]["started"] = night(3)[:10] + "T21:00:00-05:00"
    assert changes(trend(runs)) == [(DRAM, "step", runs[4]["run"]["started"])]


def test_a_drift_is_found_within_15_nights(trend):
    runs = history(35)
    for first in range(20, 35):
        planted(runs, DRAM, 0.999, first)
    done = trend(runs)
    assert done.returncode == 1
    assert changes(done) in ([(DRAM, "drift", night(first))] for first in (19, 20, 21))


@pytest.mark.parametrize("index", [0, 12, 29])
def test_one_odd_night_is_a_spike_even_if_its_file_is_given_twice(trend, index):
    runs = planted(history(), DRAM, 0.8, index, index + 1)
    done = trend([*runs, runs[index], runs[index]])
    assert done.returncode == 0
    assert changes(done) == [(DRAM, "spike", night(index))]
    assert [each["why"] for each in json.loads(done.stdout)["left_out"]] == ["a copy of another run"] * 2
    assert cases(done)[DRAM]["outcome"] == ("warning" if index == 29 else "passed")
    assert trend(runs, "--strict").returncode == (1 if index == 29 else 0)


@pytest.mark.parametrize("name, plants, starts", [
    (DRAM, [(1.03, 10, None)], []),
    ("dram.latency", [(1.03, 10, None)], [10]),
    (DRAM, [(0.97, 10, 20)], []),
    (DRAM, [(0.97, 10, 39)], [10]),  # one good run ends no loss
    (DRAM, [(0.97, 10, 38)], []),
    (DRAM, [(0.9, 36, 38)], []),
    (DRAM, [(0.9, 35, 36), (0.9, 37, 38), (0.9, 20, 21)], []),
    (DRAM, [(0.97, 10, 20), (0.97, 30, None)], [30]),
    (DRAM, [(0.97, 10, 20), (0.97, 24, None)], [24]),
    (DRAM, [(0.95, 10, None), (1.02, 20, None)], [10]),
    (DRAM, [(0.97, 10, None), (0.97, 20, None)], [10, 20]),
    (DRAM, [(1.03, 10, 14)], []),  # the end of a brief gain
    (DRAM, [(1.03, 10, 30)], [30]),
    ("l1.line", [(2, 10, None)], [10]),
    ("l1.line", [(2, 10, 30)], []),
    (DRAM, [(0.01, 10, None)], [10]),
    (PINNED, [(0.5, 10, None)], [10]),
    (PINNED, [(0.75, 10, None)], []),
    (PAGEABLE, [(0.3, 10, None)], []),
])
def test_it_fails_only_while_a_loss_holds(trend, name, plants, starts):
    runs = history(40)
    for plant in plants:
        planted(runs, name, *plant)
    done = trend(runs)
    assert done.returncode == (1 if starts else 0)
    assert holding(done) == [night(index) for index in starts]


@pytest.mark.parametrize("name, good", [(DRAM, 4), (DRAM, 10), ("dram.latency", 10)])
def test_an_erratic_loss_is_no_noise(trend, name, good):
    for seed in range(8):
        runs, chance = history(good + 15, seed), random.Random(seed)
        for run in runs[good:]:
            scale(run, name, chance.uniform(0.8, 0.95) ** (1 if name == DRAM else -1))
        done = trend(runs)
        assert done.returncode == 1 and holding(done), seed


@pytest.mark.parametrize("good_at_the_end, code", [(0, 1), (1, 1), (3, 1), (8, 0)])
def test_two_bad_nights_in_three_hold_until_the_good_ones_are_no_luck(trend, good_at_the_end, code):
    runs = history(30 + good_at_the_end)
    for first in range(10, 30, 3):
        planted(runs, DRAM, 0.9, first, first + 2)
    done = trend(runs)
    assert (done.returncode, holding(done)) == (code, [night(10)] * code)


@pytest.mark.parametrize("nights", [
    pytest.param("....x...xx...x...x...x..x...xx", id="it always scattered"),
    pytest.param("...........xx.", id="one good run"),
    pytest.param(".....xx.x.xx.xx.x..x", id="most nights since a short start"),
    pytest.param(".xxxxxxxxxxx", id="all but the first"),
])
def test_late_runs_that_fail_against_the_start_never_pass(trend, nights):
    runs = history(len(nights))
    for run, mark in zip(runs, nights):
        scale(run, DRAM, 0.95 if mark == "x" else 1)
    done = trend(runs)
    assert done.returncode == 4 and "scatter" in cases(done)[DRAM]["message"]
    assert trend(runs, "--tolerance=dram=6").returncode == 0


def test_a_longer_history_by_another_method_hides_no_late_failures(trend):
    runs = planted(history(), DRAM, 0.9, 22, None)
    for run in runs[21:27]:
        probe_named(run, named(run, DRAM)["probe"])["version"] = 99
    assert trend(runs[:27] + history(1, first=27)).returncode == 4


def test_a_card_with_too_few_runs_among_others_is_a_warning(trend):
    runs = history() + planted(history(3, uuid="GPU-other", host="other"), DRAM, 0.95, 1)
    assert [trend(runs, *options).returncode for options in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize("wrong", [[30], [4000], [4000, 4001, 4002]])
def test_wrong_dates_end_no_loss(trend, wrong):
    runs = planted(history(), DRAM, 0.97, 15)
    for run, index in zip(runs[3:], wrong):
        run["run"]["started"] = night(index)
    done = trend(runs)
    assert (done.returncode, holding(done)) == (1, [night(15)])


@pytest.mark.parametrize("days, outcome, code", [(3, None, 0), (20, "warning", 0), (365, "undecided", 4)])
def test_a_history_that_ended_long_ago_is_no_pass(trend, days, outcome, code):
    runs = history(10, first=-8 - days)
    runs[2]["run"]["started"] = night(4000)
    done = trend(runs)
    assert (done.returncode, cases(done).get("age", {}).get("outcome")) == (code, outcome)
    assert "future" in json.loads(done.stdout)["left_out"][0]["why"]
    assert trend(runs, "--ignore=age", "--strict").returncode == 0


@pytest.mark.parametrize("since", [night(10), night(10)[:10], night(10)[:10] + " 01:30", night(14)])
def test_since_accepts_a_step_and_keeps_the_history(trend, since):
    runs = planted(history(), DRAM, 0.97, 10)
    done = trend(runs, "--since", since, form="text")
    assert done.returncode == 0 and "30 runs" in done.stdout
    assert re.search(rf"{night(10)} +{DRAM} +step .* worse, accepted", done.stdout)
    done = trend(planted(runs, DRAM, 0.98, 20), "--since", since)
    assert (done.returncode, holding(done)) == (1, [night(20)])


def test_the_advice_on_since_accepts_a_step_on_its_second_night(trend):
    runs = planted(history(), DRAM, 0.97, 28)
    [since] = re.findall(r"--since (\S+)\.", trend(runs, form="text").stdout)
    assert trend(runs, "--since", since, "--strict").returncode == 0
    assert trend(runs, "--since", night(27)).returncode == 1


def test_since_accepts_only_the_part_of_a_drift_before_it(trend):
    runs = history(40)
    for first in range(10, 30):
        planted(runs, DRAM, 0.998, first)
    assert [trend(runs, "--since", night(index)).returncode for index in (20, 29)] == [1, 0]


def test_since_accepts_nothing_unseen(trend):
    assert trend(history(), "--since", night(31)).returncode == 4
    for text in ("01/02/2027", "2027-02-31"):
        done = trend(history(), "--since", text)
        assert done.returncode == 2 and "2027-01-31" in done.stderr


def test_a_replaced_card_fails_no_more(trend):
    old = planted(history(20, first=-200), DRAM, 0.9, 10)
    done = trend(old + history(5, uuid="GPU-new"), "--strict", form="text")
    assert done.returncode == 0 and "worse, replaced" in done.stdout
    for neighbour in (history(5, uuid="GPU-new", pci_address="0000:ff:00.0"),
                      history(5, uuid="GPU-new", host="other"),
                      history(5, first=-190, uuid="GPU-new") + history(5, uuid="GPU-new")):
        assert trend(old + neighbour).returncode == 1


OTHER_VENDOR = {"backend": "opencl", "platform": "Other"}


@pytest.mark.parametrize("facts", [
    lambda card: OTHER_VENDOR | {"host": f"node{card}"},
    lambda card: OTHER_VENDOR | {"uuid": None, "host": f"node{card}"},
    lambda card: {"uuid": None, "pci_address": f"0000:0{card}:00.0"}])
def test_cards_without_a_uuid_of_their_own_are_told_apart_by_host_and_slot(trend, facts):
    cards = [history(8, card, **facts(card)) for card in range(3)]
    planted(cards[1], DRAM, 0.7, 4)
    done = trend(sum(cards, []))
    document = json.loads(done.stdout)
    assert (done.returncode, len(document["gpus"]), holding(done)) == (1, 3, [night(4)])


@pytest.mark.parametrize("facts", [lambda card: {"uuid": None, "pci_address": None},
                                   lambda card: {"host": f"node{card}"}])
def test_runs_that_may_be_of_several_cards_are_no_pass(trend, facts):
    runs = sum((history(8, card, **facts(card)) for card in range(3)), [])
    done = trend(runs)
    assert (done.returncode, cases(done)["identity"]["outcome"]) == (4, "undecided")
    assert trend(runs, "--ignore=identity").returncode == 0


def test_one_uuid_on_many_hosts_at_once_is_no_history(trend):
    runs = sum((history(1, card, host=f"node{card}") for card in range(8)), [])
    done = trend(planted(runs, DRAM, 0.7, 3, 4))
    assert (done.returncode, cases(done)["identity"]["outcome"]) == (4, "undecided")


def test_a_card_keeps_its_history_on_another_host(trend):
    runs = history(8) + planted(history(8, 1, first=8, host="other"), DRAM, 0.9, 0)
    done = trend(runs)
    assert holding(done) == [night(8)] and "identity" not in cases(done)


def test_a_failing_gpu_is_named_among_many(trend):
    cards = [history(4, card, uuid=f"GPU-{card:02}", host=f"node{card}") for card in range(14)]
    planted(cards[-1], DRAM, 0.9, 2)
    assert "host node13" in trend(sum(cards, []), form="text").stdout


@pytest.mark.parametrize("options, code", [
    ([], 1), (["--tolerance", "2.5"], 1), (["--tolerance", "3.5"], 0), (["--ignore", "dram"], 0),
    (["--only", "l2"], 0), (["--only", DRAM], 1), (["--ignore", "*"], 4), (["--only", "darm"], 2),
    (["--only", "pageable"], 4), (["--only", "pageable", "--tolerance", "pageable=40"], 1)])
def test_selections(trend, options, code):
    runs = planted(planted(history(), DRAM, 0.97, 20), PAGEABLE, 0.3, 20)
    assert trend(runs, *options).returncode == code


def test_formats(trend):
    runs = planted(history(), DRAM, 0.97, 20)
    for run in runs[20:]:
        run["device"]["driver"] = "<b>|590"
    done = {form: trend(runs, form=form) for form in ("text", "markdown", "junit")}
    assert all(each.returncode == 1 and night(20) in each.stdout for each in done.values())
    assert "<b>|" not in done["markdown"].stdout
    failed = ElementTree.fromstring(done["junit"].stdout).findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == [DRAM]


def test_a_long_list_of_spikes_is_cut_short_unless_all_is_given(trend):
    runs = history(60)
    for index in range(5, 60, 11):
        for name in (DRAM, SHARED, L2):
            scale(runs[index], name, 0.8)
    assert trend(runs, form="text").stdout.count(" spike ") == 10
    assert trend(runs, "--all", form="text").stdout.count(" spike ") == 15


def test_a_boost_clock_that_wanders_raises_no_alarm_and_hides_no_loss(trend):
    runs = history(60)
    chance = random.Random(2)
    for run in runs:
        move_clock(run, chance.uniform(0.97, 1.03))
    assert (trend(runs).returncode, changes(trend(runs))) == (0, [])
    done = trend(planted(planted(runs, SHARED, 0.98, 40), L2, 0.98, 50))
    assert changes(done) == [(SHARED, "step", night(40)), (L2, "step", night(50))]


@pytest.mark.parametrize("factor, code", [(0.96, 0), (1.04, 0), (0.8, 1)])
def test_a_step_of_the_clock_is_blamed_on_the_clock_alone(trend, factor, code):
    runs = history()
    for run in runs[15:]:
        move_clock(run, factor)
    done = trend(runs)
    assert (done.returncode, changes(done)) == (code, [])


def test_one_throttled_night_excuses_no_step(trend):
    runs = planted(history(), SHARED, 0.95, 15)
    throttled = {"throttle_reasons": ["power_cap"], "sm_clock_low_hz": 1.5e9}
    runs[15]["device"] |= throttled
    assert changes(trend(runs)) == [(SHARED, "step", night(15))]
    for run in runs[15:]:
        run["device"] |= throttled
    done = trend(runs)
    assert (done.returncode, changes(done)) == (0, [])
    assert cases(done)["health of the last run"]["outcome"] == "warning"


def test_each_gpu_has_a_history_of_its_own(trend):
    slower = planted(history(20, seed=1), DRAM, 0.95, 0)
    for run in slower:
        run["device"]["uuid"] = "GPU-other"
    assert changes(trend(history(20) + slower)) == []
    done = trend(history(20) + planted(slower, DRAM, 0.98, 11))
    document = json.loads(done.stdout)
    assert (done.returncode, changes(done)) == (1, [(DRAM, "step", night(11))])
    assert document["gpus"][document["changes"][0]["gpu"] - 1]["uuid"] == "GPU-other"


@pytest.mark.parametrize("method", [{"version": 99}, {"settings": {"size": [4096]}}])
def test_a_new_method_is_no_step(trend, method):
    runs = planted(history(), DRAM, 0.9, 15)
    for run in runs[15:]:
        probe_named(run, named(run, DRAM)["probe"]).update(method)
    assert (trend(runs).returncode, changes(trend(runs))) == (0, [])
    assert "another method" in trend(runs, form="text").stdout
    planted(runs, DRAM, 0.98, 8, 15)
    assert trend(runs[:17]).returncode == 1, "the old method's loss stands at first"
    assert trend(runs).returncode == 0
    assert trend(planted(runs, DRAM, 0.98, 25)).returncode == 1


def test_gaps_are_skipped(trend):
    runs = planted(history(), DRAM, 0.98, 15)
    nulled(runs[3:5] + runs[20:21], DRAM)
    drop(runs[14], DRAM)["run"]["complete"] = False
    assert changes(trend(runs)) == [(DRAM, "step", night(15))]


def spoil_by_sharing(run):
    scale(run, DRAM, 0.5)["run"]["shared_gpu"] = True


def spoil_by_ending_early(run):
    drop(run, DRAM)["run"]["complete"] = False


def spoil_by_failing_to_open(run):
    run.update(findings=[], probes=[])
    run["run"].update(complete=False, error="cannot open the GPU")


@pytest.mark.parametrize("spoil", [spoil_by_sharing, spoil_by_ending_early, spoil_by_failing_to_open,
                                   lambda run: nulled([run], DRAM)])
def test_runs_without_figures_decide_nothing(trend, spoil):
    runs = history()
    for run in [runs[10], runs[-1]]:
        spoil(run)
    assert (trend(runs).returncode, changes(trend(runs))) == (0, [])
    for run in runs[-3:-1]:
        spoil(run)
    assert trend(runs).returncode == 4


def test_an_inferred_figure_may_be_null_for_a_few_runs(trend):
    runs = history()
    nulled(runs[-4:], "l1.line")
    assert trend(runs, "--strict").returncode == 0
    nulled(runs[-5:], "l1.line")
    assert trend(runs).returncode == 4


def test_a_gpu_that_stopped_opening_is_not_passed_on_its_old_runs(trend):
    runs = history()
    for run in runs[-2:]:
        spoil_by_failing_to_open(run)
        run["device"] = {"name": "unknown GPU"}
    assert trend(runs).returncode == 4
    assert trend(runs + history(31)[30:]).returncode == 0


def test_baselines_and_runs_without_a_time_are_left_out(trend, memstrata, tmp_path):
    assert memstrata("baseline", *save_all(tmp_path, history(3)), "-o", "base.json").returncode == 0
    runs = history(8)
    runs[2]["run"]["started"], runs[3]["run"]["started"] = None, "01/02/2027"
    done = trend(runs, "base.json")
    assert done.returncode == 0
    assert {each["file"] for each in json.loads(done.stdout)["left_out"]} == {
        "base.json", "run2.json", "run3.json"}


@pytest.mark.parametrize("count, code", [(1, 4), (3, 4), (4, 0)])
def test_too_few_runs_are_no_pass(trend, count, code):
    done = trend(history(count, ecc_corrected_new=1), form="text")
    assert done.returncode == code
    assert ("4 runs of one GPU" in done.stdout) == (code == 4)


def test_a_broken_file_is_named_and_the_rest_are_judged(trend, tmp_path):
    (tmp_path / "cut.json").write_text(REAL_RUN[:500])
    done = trend(planted(history(), DRAM, 0.9, 20), "cut.json")
    assert done.returncode == 2 and "cut.json" in done.stderr
    assert changes(done) == [(DRAM, "step", night(20))]


def test_too_many_files_are_refused_before_any_is_read(memstrata):
    done = memstrata("trend", *["absent"] * 20001)
    assert done.returncode == 2 and "at most 20000" in done.stderr


def test_the_page_draws_every_finding_and_names_no_machine(trend, tmp_path):
    runs = planted(planted(history(), DRAM, 0.97, 20), L2, 0.9, 5, 6)
    for run in runs:
        run["host"]["name"] = "secret-host"
        named(run, DRAM).update(title="<script>`touch x`", unit="`touch y`")
    runs[3]["run"]["shared_gpu"] = True
    assert trend(runs, "-o", "page").returncode == 1
    page = (tmp_path / "page/index.html").read_text()
    pictures = [base64.b64decode(each).decode() for each in re.findall(r"base64,([^\"]*)", page)]
    assert len(pictures) == page.count("<article>") >= len(KEPT) - 1
    assert "`touch y`" in svg_texts(pictures[0])
    assert any(night(index)[:10] in svg_texts(pictures[0]) for index in range(30))
    assert f"since {night(20)}, which still holds" in page and "<script>" not in page
    secrets = ["secret-host", runs[0]["device"]["uuid"], "run29.json"]
    assert not any(secret in text for secret in secrets for text in [page, *pictures])
    assert trend(runs, "-o", "page", "--identify").returncode == 1
    assert all(secret in (tmp_path / "page/index.html").read_text() for secret in secrets)


def test_an_edited_page_is_kept(trend, tmp_path):
    assert trend(history(1), "-o", "page").returncode == 4
    (tmp_path / "page/index.html").write_text("mine")
    done = trend(history(), "-o", "page")
    assert done.returncode == 2 and "edited" in done.stderr
    assert (tmp_path / "page/index.html").read_text() == "mine"


def test_a_history_of_cpus_does_not_call_them_gpus(trend):
    runs = history(12)
    for index, run in enumerate(runs):
        run["device"] |= {"kind": "cpu", "backend": "opencl", "name": f"Processor {index % 2}", "uuid": None}
    printed = trend(runs).stdout
    assert "12 runs of 2 devices" in printed and "GPU" not in printed
