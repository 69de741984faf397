"""A CPU is shown as a CPU: its default run, its report, and the machines that it meets."""

import copy
import json
import os
import re
import subprocess

import pytest
from test_opencl import through_pocl  # noqa: F401 (a fixture)

GPU_WORDS = r"\b(GPU|SMs?|[Ww]arps?|MIG|banks?|[Tt]exture|shared memory|compute units?|pin rate|pthread)\b"


@pytest.fixture(scope="module")
def folder(through_pocl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cpu")
    done = through_pocl("run", "-d", "opencl:0", "-o", folder / "run.json", "--report", folder / "report")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def result(folder):
    return json.loads((folder / "run.json").read_text())


@pytest.fixture
def save(tmp_path):
    def write(name, result):
        (tmp_path / name).write_text(json.dumps(result))
        return tmp_path / name

    return write


def test_a_default_run_has_the_caches_and_dram_or_the_reason(result):
    levels = ["l1", "l2", "dram"] + ["l3"] * ("l3_bytes" in result["device"])
    findings = {each["id"]: each for each in result["findings"]}
    assert {name.split(".")[0] for name in findings} == set(levels)
    for level in levels:
        for what in ["capacity", "latency", "read_bandwidth"]:
            assert findings[f"{level}.{what}"]["value"] or findings[f"{level}.{what}"]["reason"]
    assert result["run"]["complete"] and "shared.banks" in result["run"]["only_by_name"]


def test_the_name_is_the_processors(result):
    with open("/proc/cpuinfo") as info:
        model = re.search(r"^model name\s*: (.*)", info.read(), re.MULTILINE)
    assert not model or result["device"]["name"] == model[1]


def test_the_report_says_nothing_of_a_gpu(folder):
    page = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", " ", (folder / "report/index.html").read_text())
    assert "DRAM latency" in page and not re.findall(GPU_WORDS, page)


def test_an_l3_that_the_curve_does_not_show_keeps_its_row_and_gives_the_reason(through_pocl, result, save):
    result["device"]["l3_bytes"] = 300 * 2**20
    [curve] = [probe["series"][0] for probe in result["probes"] if probe["name"] == "global.latency"]
    for point in curve["points"]:
        seconds = 1e-9 if point["x"] <= 2**15 else 4e-9 if point["x"] <= 2**20 else 1e-7
        point.update(value=seconds, low=seconds, high=seconds)
    planted = save("planted.json", result)
    again = through_pocl("analyze", planted, "-o", "-").stdout
    shown = through_pocl("show", save("again.json", json.loads(again))).stdout
    assert re.search(r"^L3 +\(300 MiB\) *$", shown, re.MULTILINE)
    for what in ["capacity", "latency", "read bandwidth"]:
        assert f"L3 {what} was not measured: " in " ".join(shown.split())


def test_a_named_probe_runs_without_a_gpus_caption_or_advice(through_pocl):
    named = json.loads(through_pocl("run", "shared.tile", "-d", "opencl:0", "-q", "-o", "-").stdout)
    assert named["probes"][0]["status"] == "ok" and "written for other hardware" in named["probes"][0]["reading"]
    assert named["findings"] and not [each for each in named["findings"] if each.get("advice")]


def test_a_setting_brings_its_probe_into_a_whole_run_with_those_that_it_needs(through_pocl):
    done = through_pocl("run", "-d", "opencl:0", "--preset=quick", "--set=transfer.overlap.size=1M", "-q", "-o", "-")
    transfers = {each["name"]: each["status"] for each in json.loads(done.stdout)["probes"]
                 if not each["name"].startswith("global.")}
    assert transfers == {"transfer.pinned": "ok", "transfer.overlap": "ok"}


def test_a_run_passes_against_one_that_had_more_probes_and_pocls_name(through_pocl, result, save):
    named = json.loads(through_pocl("run", "shared.tile", "-d", "opencl:0", "-q", "-o", "-").stdout)
    result["run"]["shared_gpu"] = False
    for each in result["findings"]:
        each.update(low=each["value"], high=each["value"])
    earlier = copy.deepcopy(result)
    earlier["probes"] += named["probes"]
    earlier["findings"] += named["findings"]
    earlier["run"].update(only_by_name=[], started="2026-01-01T00:00:00Z")
    earlier["device"]["name"] = "pthread-skylake-avx512-AMD EPYC"
    result["device"]["name"] = "AMD EPYC"
    done = through_pocl("compare", save("earlier.json", earlier), save("now.json", result))
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_runtime_with_slow_kernels_gives_no_findings(through_pocl):
    done = through_pocl("run", "-d", "opencl:0", "-q", "-o", "-", POCL_EXTRA_BUILD_FLAGS="-cl-opt-disable")
    assert done.returncode == 3 and "would show its code and not the memory" in done.stderr
    assert not json.loads(done.stdout)["findings"]


def test_a_short_run_warns_of_a_busy_core(through_pocl):
    core = str(min(os.sched_getaffinity(0)))
    arguments = ["-c", core, os.environ["MEMSTRATA"], "run", "global.l1", "-d", "opencl:0", "-q", "-o", "-"]
    through_pocl(*arguments, program="taskset")  # fills the kernel cache
    with subprocess.Popen(["taskset", "-c", core, "sh", "-c", "while :; do :; done"]) as other:
        try:
            done = through_pocl(*arguments, program="taskset")
        finally:
            other.kill()
    assert json.loads(done.stdout)["run"]["shared_gpu"] and "another process used the CPU" in done.stderr


@pytest.mark.parametrize("mode", [0o700, 0o777])
def test_without_a_home_to_write_in_pocl_gets_a_private_folder(through_pocl, tmp_path, mode):
    home, cache = tmp_path / "home", tmp_path / f"memstrata-pocl-{os.geteuid()}"
    home.touch()  # a file, which stops root too
    if mode == 0o777:
        cache.mkdir()
        cache.chmod(mode)
    done = through_pocl("-u", "POCL_CACHE_DIR", "-u", "XDG_CACHE_HOME", os.environ["MEMSTRATA"], "run", "global.l1",
                        "-d", "opencl:0", "-q", "-o", "-", program="env", HOME=str(home), TMPDIR=str(tmp_path))
    assert cache.stat().st_mode & 0o777 == mode
    if mode == 0o700:
        assert done.returncode == 0 and json.loads(done.stdout)["findings"][0]["value"] > 0
    else:
        assert done.returncode == 3 and "set POCL_CACHE_DIR" in done.stderr
