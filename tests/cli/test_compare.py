"""compare, on made-up results and on changed copies of a real one."""

import json
import random
from xml.etree import ElementTree

import pytest
from gate_runs import (cases, drop, healthy, move_clock, named, not_passed, probe_named, real_run,
                       save_all, scale, scale_all, widen)

READ = "dram.read_bandwidth"


@pytest.fixture
def compare(memstrata, tmp_path):
    def run(base, new, *options):
        done = memstrata("compare", *save_all(tmp_path, [base, new]), "--format=json", *options)
        if done.returncode in (1, 4) and done.stdout.startswith("{"):
            assert json.loads(done.stdout)["next_steps"], "only a pass may leave out what to do next"
        return done

    return run


@pytest.mark.parametrize("card, name, factor, code", [
    (0, READ, 1, 0), (0, READ, 0.99, 0), (0, READ, 0.98, 1), (0, READ, 1.04, 0),
    (0, "l2.latency", 1.03, 1), (0, "l2.latency", 0.8, 0),
    (1, "l2.latency", 1.03, 0), (1, "l2.latency", 1.06, 1), (1, READ, 0.98, 0), (1, READ, 0.96, 1),
    (0, "pinned.h2d_bandwidth", 0.8, 0), (0, "pinned.h2d_bandwidth", 0.5, 1),
    (0, "pageable.h2d_bandwidth", 0.2, 0),
])
def test_a_loss_past_the_tolerance_fails_and_is_named(compare, card, name, factor, code):
    done = compare(healthy(), scale(healthy(card), name, factor))
    assert done.returncode == code
    assert not_passed(done) == [name] * code


@pytest.mark.parametrize("factor, code", [(1, 0), (2, 1), (0.5, 1)])
def test_a_figure_that_should_stay_equal_fails_both_ways(compare, factor, code):
    base = healthy()
    named(base, "l1.capacity").update(better="equal", tolerance=0)
    assert compare(base, scale(healthy(), "l1.capacity", factor)).returncode == code


@pytest.mark.parametrize("value, code", [(0, 0), (8, 1)])
def test_a_base_of_zero(compare, value, code):
    base, new = scale(healthy(), "shared.padding_gain", 0), healthy()
    named(new, "shared.padding_gain").update(value=value, low=value, high=value)
    assert compare(base, new).returncode == code


def test_an_unknown_uuid_counts_as_another_card(compare):
    base, new = healthy(), scale(healthy(), READ, 0.98)
    del base["device"]["uuid"], new["device"]["uuid"]
    assert compare(base, new).returncode == 0


def test_the_tolerances_of_the_base_rule(compare):
    new = scale(healthy(), READ, 0.9)
    named(new, READ).update(tolerance=0.5, better="lower")
    assert compare(healthy(), new).returncode == 1


def test_a_value_changed_without_its_interval_still_fails(compare):
    new = healthy()
    named(new, READ)["value"] *= 0.98
    assert compare(healthy(), new).returncode == 1


@pytest.mark.parametrize("name, factor, half_width, code", [
    (READ, 0.98, 0.03, 4), (READ, 1, 0.2, 4), (READ, 0.7, 0.2, 1), (READ, 1.2, 0.1, 0),
    ("pinned.h2d_bandwidth", 0.85, 0.2, 0), ("pinned.h2d_bandwidth", 0.5, 0.2, 1),
    ("pageable.h2d_bandwidth", 0.5, 0.9, 0),
    ("l1.capacity", 1, 0.3, 0), ("l1.capacity", 1.2, 0.3, 1),
])
def test_noise_leaves_undecided_only_what_it_could_hide(compare, name, factor, half_width, code):
    new = widen(scale(healthy(), name, factor), name, half_width)
    assert compare(healthy(), new).returncode == code


def test_a_long_tail_excuses_a_loss_only_in_the_new_run(compare):
    name = "pinned.d2h_bandwidth"
    quiet = named(healthy(), name)["value"]
    disturbed, tailed, halved = healthy(), healthy(), scale(healthy(), name, 0.5)
    named(disturbed, name).update(value=0.68 * quiet, low=0.59 * quiet, high=quiet)
    named(tailed, name).update(low=0.55 * quiet)
    assert cases(compare(healthy(), disturbed))[name]["grade"] == "too noisy"
    assert [compare(base, new).returncode for base, new in (
        (disturbed, healthy()), (healthy(), tailed), (healthy(), halved), (tailed, halved))
    ] == [0, 0, 1, 1]


def test_a_larger_loss_never_gets_a_better_verdict(compare):
    dice = random.Random(4)
    for _ in range(8):
        half_width = dice.uniform(0, 0.06)
        losses = sorted(dice.uniform(-0.05, 0.12) for _ in range(5))
        codes = [compare(healthy(), widen(scale(healthy(), READ, 1 - loss), READ, half_width))
                 .returncode for loss in losses]
        assert codes == sorted(codes, key=[0, 4, 1].index)


@pytest.mark.parametrize("change, grade", [
    (lambda new: drop(new, READ), "missing"),
    (lambda new: named(new, READ).update(value=None, reason="out of memory"), "missing"),
    (lambda new: named(new, READ).update(value=9e12, reason="above its limit"), "failed"),
    (lambda new: probe_named(new, "global.bandwidth").update(status="failed"), "failed"),
])
def test_a_finding_that_is_gone_or_failed_does_not_pass(compare, change, grade):
    new = healthy()
    change(new)
    done = compare(healthy(), new)
    assert (done.returncode, cases(done)[READ]["grade"]) == (1, grade)


def test_null_new_and_informative_findings_raise_no_alarm(compare):
    base, new = drop(healthy(), "l2.far_latency"), healthy()
    named(new, "pageable.h2d_bandwidth").update(value=None, reason="too noisy")
    done = compare(base, new)
    assert done.returncode == 0
    assert [cases(done)[name]["grade"] for name in
            ("tlb.reach", "l2.far_latency", "pageable.h2d_bandwidth")] == [
                "undetermined", "new", "informative"]


def test_a_measurement_that_is_null_in_the_base_is_undecided(compare):
    base = healthy()
    for name in ("l2.latency", "l1.capacity"):
        named(base, name).update(value=None, reason="too little free memory")
    done = compare(base, healthy())
    assert (done.returncode, not_passed(done)) == (4, ["l2.latency"])
    assert cases(done)["l2.latency"]["grade"] == "no base value"
    assert compare(base, healthy(), "--ignore", "l2.latency").returncode == 0


@pytest.mark.parametrize("pattern, code", [
    ("DRAM", 1), ("Dram.Read_*", 1), ("l2, dram", 1), ("global", 1), ("l2,shared", 0)])
def test_only_takes_any_case_lists_and_families_of_probes(compare, pattern, code):
    new = scale_all(real_run(), "dram.*_bandwidth", 0.97)
    assert compare(real_run(), new, "--only", pattern).returncode == code


def test_ignoring_ids_does_not_waive_the_probes_of_the_same_family(compare):
    new = scale(real_run(), READ, 0.97)
    assert not_passed(compare(real_run(), new, "--ignore", "global")) == [READ]


@pytest.mark.parametrize("l2_follows", [False, True])
@pytest.mark.parametrize("factor", [0.91, 0.97, 1.03])
def test_a_moved_clock_raises_no_alarm_and_hides_no_loss(compare, factor, l2_follows):
    def moved():
        return move_clock(real_run(), factor, l2_follows)

    done = compare(real_run(), moved())
    assert done.returncode == 0
    assert cases(done)["sm.clock"]["change"] == pytest.approx(factor - 1)
    assert {case.get("grade") for case in cases(done).values()} <= {
        "ok", "informative", "undetermined", None}
    for name, loss in ((READ, 0.98), ("shared.read_bandwidth", 0.98), ("l1.latency", 1.02),
                       ("l2.read_bandwidth", 0.85), ("dram.latency", 1.15)):
        assert not_passed(compare(real_run(), scale(moved(), name, loss), "--ignore=reference")) == [name]


def test_a_figure_within_an_sm_must_follow_a_rising_clock(compare):
    new = scale(move_clock(real_run(), 1.03), "shared.read_bandwidth", 1 / 1.03)
    case = cases(compare(real_run(), new))["shared.read_bandwidth"]
    assert case["grade"] == "regressed" and "-2.91% after allowing for the clock" in case["message"]


def test_the_clock_fails_beyond_a_tenth(compare):
    new = move_clock(real_run(), 0.89)
    assert not_passed(compare(real_run(), new)) == ["sm.clock"]
    assert compare(real_run(), new, "--only", "sm.clock").returncode == 1
    for option in ("--ignore=clock", "--ignore=sm.clock", "--tolerance=sm.clock=15"):
        assert compare(real_run(), new, option).returncode == 0


@pytest.mark.parametrize("reasons, code", [(["power_cap"], 0), ([], 1)])
def test_a_capped_card_may_have_run_a_probe_at_any_clock_that_it_showed(compare, reasons, code):
    new = scale(real_run(), "shared.read_bandwidth", 0.94)
    new["device"].update(throttle_reasons=reasons, sm_clock_low_hz=0.93 * new["device"]["sm_clock_hz"])
    assert compare(real_run(), new).returncode == code


def test_a_failed_probe_without_findings_fails(compare):
    new = healthy()
    probe_named(new, "shared.conflicts").update(status="failed", reason="wrong checksum")
    done = compare(healthy(), new)
    assert (done.returncode, not_passed(done)) == (1, ["new.shared.conflicts"])
    assert compare(healthy(), new, "--ignore", "shared.conflicts").returncode == 0


def test_a_few_probes_pass_against_a_full_base_only_when_chosen(compare):
    new = healthy()
    new["probes"] = [probe_named(new, "global.bandwidth")]
    new["findings"] = [item for item in new["findings"] if item["probe"] == "global.bandwidth"]
    done = compare(healthy(), new)
    assert done.returncode == 1
    assert "probe global.latency was not run" in cases(done)["l2.latency"]["message"]
    assert cases(done)[READ]["outcome"] == "passed"
    for options in (["--only", "dram.*_bandwidth"], ["--only", "global.bandwidth"],
                    ["--only", "dram", "--ignore", "dram.latency", "--ignore", "*.capacity"]):
        assert compare(healthy(), new, *options).returncode == 0
    assert compare(healthy(), scale(new, READ, 0.9), "--only", READ).returncode == 1


@pytest.mark.parametrize("change, as_base, as_new", [
    (lambda result: result["run"].update(complete=False), 4, 1),
    (lambda result: result["run"].update(shared_gpu=True), 4, 4),
    (lambda result: result.update(findings=[], probes=[]), 4, 1),
    (lambda result: result["device"].update(name="Another GPU"), 4, 4),
    (lambda result: result["device"].update(sm_count=16, mig=True), 4, 4),
])
def test_an_unsound_or_unlike_file_passes_on_neither_side(compare, change, as_base, as_new):
    odd = healthy()
    change(odd)
    assert compare(odd, healthy()).returncode == as_base
    assert compare(healthy(), odd).returncode == as_new


def test_choosing_nothing_that_is_judged_does_not_pass(compare):
    assert compare(healthy(), healthy(), "--ignore", "*").returncode == 4
    assert compare(healthy(), healthy(), "--only", "pageable").returncode == 4


@pytest.mark.parametrize("change, words", [({"version": 0}, "global.bandwidth version 0"),
                                           ({"version": 2, "settings": {"width": [4]}}, "version 2 --set width=4"),
                                           ({"settings": {"width": [4, 8]}}, "--set width=4,8")])
def test_another_method_is_shown_but_not_comparable(compare, change, words):
    new = scale(healthy(), READ, 0.95)
    probe_named(new, "global.bandwidth").update(change)
    done = compare(healthy(), new)
    case = cases(done)[READ]
    assert (done.returncode, case["grade"], case["new"]) == (4, "not comparable", 1.9e12)
    assert words in case["message"]
    assert compare(healthy(), scale(new, "l2.latency", 2)).returncode == 1


def test_settings_are_compared_by_value(compare):
    base, new = healthy(), healthy()
    probe_named(base, "global.bandwidth")["settings"] = {"a": [4.0], "b": ["x"]}
    probe_named(new, "global.bandwidth")["settings"] = {"b": ["x"], "a": [4]}
    assert compare(base, new).returncode == 0


@pytest.mark.parametrize("tolerances, code", [
    (["4"], 0), (["4%"], 0), ([" 3.5 % "], 0), (["3,5"], 0), (["2"], 1), (["dram.*=3.5%"], 0),
    (["dram = 4"], 0), (["l2.*=50"], 1), (["dram=4", "1"], 0), (["dram=4", f"{READ}=2"], 1),
    (["4", "*=5"], 0), (["4", "pageable.*=10"], 1),
])
def test_tolerance_option(compare, tolerances, code):
    new = scale(scale(healthy(), READ, 0.97), "pageable.h2d_bandwidth", 0.5)
    options = [f"--tolerance={tolerance}" for tolerance in tolerances]
    assert compare(healthy(), new, *options).returncode == code


@pytest.mark.parametrize("option, words", [
    *((f"--tolerance={text}", "not a percentage")
      for text in ("", "-1", "nan", "inf", "0x2", "2x", "2%%", "dram=", "dram")),
    ("--tolerance==2", "matches no finding"),
    ("--tolerance=dram.latncy=2", "did you mean 'dram.latency'"),
    ("--only=hbm.*", "--only 'hbm.*' matches no finding"),
    ("--ignore=l2.latenci", "did you mean 'l2.latency'"),
])
def test_a_bad_option_is_named(compare, option, words):
    done = compare(healthy(), healthy(), option)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_text_has_the_worst_first_and_what_differs(compare):
    new = scale(scale(healthy(), READ, 0.95), "l2.latency", 1.2)
    new["device"].update(driver="600.2", ecc=False, link_width=8, sm_clock_hz=1.5e9)
    text = compare(healthy(), new, "--format=text").stdout
    assert text.startswith("FAIL: ")
    assert text.index("l2.latency") < text.index(READ)
    for words in ("driver 500.1 -> 600.2", "ECC on -> off", "link width 16 -> 8",
                  "SM clock 2000 MHz -> 1500 MHz", "+20.00%", "-5.00%"):
        assert words in text
    assert "tlb.reach" not in text
    assert "tlb.reach" in compare(healthy(), new, "--format=text", "--all").stdout


def test_junit_counts_its_cases(compare):
    new = widen(scale(healthy(), READ, 0.95), "l2.latency", 0.5)
    suite = ElementTree.fromstring(compare(healthy(), new, "--format=junit").stdout)[0]
    assert [case.get("name") for case in suite.findall("testcase[failure]")] == [READ]
    assert [case.get("name") for case in suite.findall("testcase[error]")] == ["l2.latency"]
    assert (suite.get("failures"), suite.get("errors")) == ("1", "1")
    assert int(suite.get("tests")) == len(suite.findall("testcase"))


def test_text_from_a_file_stays_text_in_every_format(compare):
    name = "<b>|*x*&\"\x1b[2J\n# y"
    base, new = healthy(model=name), scale(healthy(model=name), READ, 0.5)
    for result in (base, new):
        named(result, READ).update(id=name, health=None)
    assert "\x1b" not in compare(base, new, "--format=text").stdout
    markdown = compare(base, new, "--format=markdown").stdout
    assert markdown.startswith("### memstrata compare: FAIL\n")
    assert not any(raw in markdown for raw in ("<b>", "*x*", "\n# y", "\x1b"))
    suite = ElementTree.fromstring(compare(base, new, "--format=junit").stdout)[0]
    assert suite.find("testcase[failure]").get("name").startswith("<b>|*x*&\"")
    assert not_passed(compare(base, new)) == [name]


def test_a_path_that_is_not_utf8_gives_valid_json(memstrata, tmp_path):
    path = save_all(tmp_path, [healthy()])[0].rename(tmp_path / "caf\udce9.json")
    for command in (["compare", path], ["check"], ["fleet"]):
        assert json.loads(memstrata(*command, path, "--format=json").stdout)["outcome"] == "passed"
