"""check, on made-up results and on changed copies of real ones. test_health.py has the rule that
it shares with the other gates."""

import json
from xml.etree import ElementTree

import pytest
from drawn_runs import save
from gate_runs import (cases, healthy, move_clock, named, not_passed, probe_named, real_run,
                       save_all, scale, scale_all)

READ = "dram.read_bandwidth"


@pytest.fixture
def check(memstrata, tmp_path):
    return lambda result, form="json", *options: memstrata("check", *save_all(tmp_path, [result]),
                                                           "--format", form, *options)


def device(**facts):
    return lambda result: result["device"].update(facts)


def slow_sm(result):
    probe_named(result, "global.per_sm")["series"][0]["points"][41]["value"] = 400
    scale(result, "sm.slowest", 1.4)


def halved_link(result):
    scale(scale(result, "pinned.h2d_bandwidth", 0.5), "pinned.d2h_bandwidth", 0.5)


def test_a_healthy_figure_stands_beside_its_limit_and_its_counting_rule(check):
    done = check(healthy(), "text")
    assert (done.returncode, done.stdout[:5]) == (0, "PASS:")
    assert "2000 GB/s is 80.0% of the pin rate of 2500 GB/s" in done.stdout
    assert "counting bytes read plus written" in done.stdout


@pytest.mark.parametrize("change, name, words", [
    (lambda result: scale(result, READ, 0.6), READ, "memory clock"),
    (device(link_generation=3), "link.generation", "generation 3 of generation 5"),
    (device(link_width=8), "link.width", "x8 of x16"),
    (halved_link, "pinned.h2d_bandwidth", "37.5% of the link rate"),
    (device(throttle_reasons=["hw_thermal"]), "throttling", "hw_thermal"),
    (slow_sm, "sm.slowest", "SM 41"),
    (device(ecc_corrected_new=300), "ecc", "300 corrected"),
    (device(ecc_uncorrected_new=1), "ecc", "1 uncorrected"),
    (lambda result: probe_named(result, "shared.tile").update(status="failed", reason="bad sum"),
     "shared.tile", "bad sum"),
    (lambda result: named(result, READ).update(value=6e12, reason="above its limit"),
     READ, "6000 GB/s: above its limit"),
    (lambda result: result["run"].update(complete=False), "complete", "incomplete"),
])
def test_each_fault_is_named_with_its_cause(check, change, name, words):
    result = healthy()
    change(result)
    done = check(result)
    assert (done.returncode, not_passed(done)) == (1, [name])
    assert words in cases(done)[name]["message"] and cases(done)[name]["cause"]


def test_a_shared_gpu_is_not_blamed_for_its_timings_but_is_for_its_errors(check):
    result = scale(healthy(), READ, 0.4)
    result["run"]["shared_gpu"] = True
    assert (check(result).returncode, not_passed(check(result))) == (4, ["exclusive"])
    result["device"]["ecc_uncorrected_new"] = 1
    assert check(result).returncode == 1


def test_absent_facts_fail_nothing(check):
    result = healthy()
    result["device"] = {"name": "Made-up GPU", "unavailable": {"link_width": "NVML is missing"}}
    done = check(result)
    assert done.returncode == 0
    assert cases(done)["link.width"] == {
        "name": "link.width", "outcome": "unjudged", "message": "NVML is missing", "cause": None,
        "remedy": None}


def slice_of_a_card(dram_share):
    """Under MIG, the driver gives no pin rate."""
    result = scale_all(real_run(), "dram.*_bandwidth", dram_share)
    result["device"].update(mig=True, sm_count=16)
    for found in result["findings"]:
        if found["id"].startswith("dram."):
            found.pop("limit", None)
    return result


def without_dram_values():
    result = healthy()
    for found in result["findings"]:
        if found["id"].startswith("dram."):
            found.update(value=None, reason="too little free memory")
    return result


@pytest.mark.parametrize("result, options", [
    (healthy() | {"findings": [], "probes": []}, []), (slice_of_a_card(0.01), []),
    (without_dram_values(), []), (real_run(), ["--ignore=*"]),
    (real_run(), ["--ignore=dram,link,sm,reference"]),
])
def test_nothing_judged_is_never_a_pass(check, result, options):
    done = check(result, "json", *options)
    assert done.returncode == 4 and json.loads(done.stdout)["next_steps"]


def test_a_waived_check_is_still_shown(check):
    done = check(scale(real_run(), READ, 0.5), "json", "--ignore", "DRAM")
    assert done.returncode == 0
    result = real_run()
    result["device"]["link_width"] = 8
    case = cases(check(result, "json", "--ignore", "link.width"))["link.width"]
    assert (case["outcome"], case["message"]) == ("unjudged", "ignored: the link ran at x8 of x16")


def test_a_mistyped_check_is_refused(check):
    done = check(healthy(), "json", "--ignore", "trottling")
    assert done.returncode == 2 and "did you mean 'throttling'" in done.stderr


def test_a_bound_travels_with_its_finding_and_not_with_its_id(check, memstrata, tmp_path):
    memstrata("baseline", *save_all(tmp_path, [real_run()]), "-o", "new-format.json")
    result = json.loads((tmp_path / "new-format.json").read_text())
    named(result, "sm.slowest")["id"] = "renamed"
    assert cases(check(result))["renamed"]["outcome"] == "passed"
    assert not_passed(check(scale(result, "renamed", 2))) == ["renamed"]


def test_a_miss_within_the_noise_is_undecided(check):
    result = healthy()
    named(result, "pinned.h2d_bandwidth").update(value=12e9, low=10e9, high=48e9)
    assert check(result).returncode == 4


def test_warnings_in_each_format(check):
    result = healthy()
    result["device"]["throttle_reasons"] = ["power_cap"]
    text = check(result, "text").stdout
    assert text.startswith("PASS:") and "1 warning" in text and "What to do next" in text
    assert "What to do next" in check(result, "markdown").stdout
    verdict = json.loads(check(result).stdout)
    assert (verdict["outcome"], verdict["warnings"]) == ("passed", 1)
    for options, failures in (([], "0"), (["--strict"], "1")):
        suite = ElementTree.fromstring(check(result, "junit", *options).stdout)[0]
        assert suite.get("failures") == failures


@pytest.mark.parametrize("card", ["h100", "h200"])
@pytest.mark.parametrize("name, factor, code", [
    # Healthy cards of one model have differed by up to 4.2%.
    ("dram.*_bandwidth", 0.95, 0), ("l2.*_bandwidth", 0.95, 0), ("*.latency", 1.05, 0),
    ("pinned.*_bandwidth", 0.7, 0), ("pageable.*", 0.1, 0),
    (READ, 0.8, 1), ("dram.copy_bandwidth", 0.8, 1), ("l2.read_bandwidth", 0.5, 1),
    ("dram.latency", 1.25, 1),
])
def test_a_known_model_is_held_to_its_built_in_run(check, card, name, factor, code):
    done = check(scale_all(real_run(card), name, factor))
    assert (done.returncode, not_passed(done)) == (code, [f"reference.{name}"] * code)


def test_every_built_in_run_is_carried_and_healthy(memstrata, root):
    paths = sorted(root.glob("reports/reference/*.json"))
    assert paths
    for path in paths:
        done = memstrata("check", path, "--format=json")
        assert (done.returncode, cases(done)["reference"]["outcome"]) == (0, "passed")


@pytest.mark.parametrize("card", ["h100", "h200"])
@pytest.mark.parametrize("l2_follows", [False, True])
def test_a_capped_card_meets_the_reference_at_its_lower_clock(check, card, l2_follows):
    result = move_clock(real_run(card), 0.75, l2_follows)
    result["device"]["throttle_reasons"] = ["power_cap"]
    dram, l2 = (named(result, f"{level}.write_bandwidth")["value"] for level in ("dram", "l2"))
    scale(result, "dram.write_bandwidth", min(1, 0.97 * l2 / dram))
    assert check(result).returncode == 0
    assert not_passed(check(scale(result, READ, 0.8))) == [f"reference.{READ}"]


def test_another_method_is_not_held_to_the_reference(check):
    result = scale_all(real_run(), "l2.*_bandwidth", 0.5)
    probe_named(result, "global.l2")["version"] = 99
    assert check(result).returncode == 0


def test_a_card_with_fewer_sms_than_its_reference(check):
    result = real_run()
    result["device"]["sm_count"] -= 8
    assert not_passed(check(result)) == ["reference.sm_count"]


def test_the_users_own_reference(check, tmp_path):
    def against(result, *references):
        paths = [save(tmp_path / f"reference{index}.json", reference)
                 for index, reference in enumerate(references)]
        return check(result, "json", *(f"--reference={path}" for path in paths))

    good = slice_of_a_card(0.14)
    assert against(slice_of_a_card(0.135), real_run("h200"), good).returncode == 0
    assert f"reference.{READ}" in not_passed(against(slice_of_a_card(0.11), good))
    slower_kind = scale_all(real_run(), "l2.*_bandwidth", 0.7)
    assert against(slower_kind, slower_kind).returncode == 0
    assert not_passed(against(good, real_run("h200"))) == ["reference"]
    assert not_passed(against(slower_kind, real_run("h200"))) == not_passed(check(slower_kind)) != []
    done = against(real_run(), scale(real_run(), READ, 0.5))
    assert done.returncode == 2 and "reference0.json is not a sound run" in done.stderr


def test_a_tolerance_tightens_the_users_reference_and_not_the_built_in_one(check, tmp_path):
    own = f"--reference={save(tmp_path / 'reference.json', real_run())}"
    result = scale(real_run(), READ, 0.95)
    assert check(result, "json", own).returncode == 0
    assert check(result, "json", "--tolerance=dram=2").returncode == 0
    assert not_passed(check(result, "json", own, "--tolerance=dram=2")) == [f"reference.{READ}"]


def test_ecc_may_cost_bandwidth_against_a_reference_without_it(check, tmp_path):
    reference = real_run()
    reference["device"]["ecc"] = False
    own = f"--reference={save(tmp_path / 'reference.json', reference)}"
    assert check(scale(real_run(), READ, 0.85), "json", own).returncode == 0
    assert check(scale(reference, READ, 0.85), "json", own).returncode == 1
