"""check, on made-up results."""

import pytest
from gate_runs import cases, healthy, named, not_passed, probe_named, save_all, scale

READ = "dram.read_bandwidth"


@pytest.fixture
def check(memstrata, tmp_path):
    return lambda result, form="json": memstrata("check", *save_all(tmp_path, [result]),
                                                 "--format", form)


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


def test_absent_facts_and_nominal_limits_fail_nothing(check):
    result = scale(healthy(), READ, 0.4)
    named(result, READ)["limit_nominal"] = True
    result["device"] = {"name": "Made-up GPU", "unavailable": {"link_width": "NVML is missing"}}
    done = check(result)
    assert done.returncode == 0
    assert cases(done)["link.width"] == {
        "name": "link.width", "outcome": "unjudged", "message": "NVML is missing", "cause": None,
        "remedy": None}


def test_a_run_without_dram_figures_cannot_be_called_healthy(check):
    result = healthy()
    result.update(findings=[], probes=[])
    assert check(result).returncode == 4
