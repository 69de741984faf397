"""export --format prometheus, read by the real promtool and node_exporter."""

import re
import socket
import subprocess
import time
import urllib.request

import pytest
from drawn_runs import AWKWARD, save, with_text
from gate_runs import named, real_run

READ = "dram.read_bandwidth"


def recorded(uuid, **facts):
    result = real_run("h200")
    result["device"].update(uuid=uuid, **facts)
    return result


def without_driver():
    failed = recorded(None)
    failed.update(findings=[], probes=[], device={"name": "unknown GPU"}, host={"name": "node"})
    failed["run"].update(complete=False, error="no driver was found")
    return failed


def values(found, metric):
    return {key[1]: value for key, value in found.items() if key[0] == metric}


def samples(text):
    """Maps (metric, UUID or else host, other labels' values...) to the value. The order of labels is lost."""
    found = {}
    for name, labels, value in re.findall(r"^memstrata_(\w+)\{(.*)\} (\S+)$", text, re.MULTILINE):
        pairs = dict(re.findall(r'(\w+)="((?:\\.|[^"])*)"', labels))
        key = (name, pairs.pop("uuid", None) or pairs.pop("host"), *(pairs[label] for label in sorted(pairs)))
        assert key not in found
        found[key] = float(value)
    return found


@pytest.fixture
def export(memstrata, tmp_path):
    def run(results, *options, code=0):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata("export", *files, "--format=prometheus", "-o", "gpu.prom", *options)
        assert done.returncode == code, done.stderr
        text = (tmp_path / "gpu.prom").read_text()
        subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
        return samples(text)

    return run


@pytest.fixture
def scrape(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = ["prometheus-node-exporter", f"--web.listen-address={address}",
               "--collector.disable-defaults", "--collector.textfile",
               f"--collector.textfile.directory={tmp_path}"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get():
        deadline = time.monotonic() + 30
        while True:
            try:
                with opener.open(f"http://{address}/metrics", timeout=30) as response:
                    return response.read().decode()
            except OSError:
                assert exporter.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)

    with subprocess.Popen(command) as exporter:
        yield get
        exporter.kill()


def test_node_exporter_serves_every_sample(export, scrape):
    awkward = [with_text(text) for text in AWKWARD]
    written = export([recorded("GPU-a"), recorded("GPU-b"), *awkward])
    served = scrape()
    assert "\nnode_textfile_scrape_error 0\n" in served
    assert samples(served) == written and len(written) > 200


def test_findings_are_labelled_by_uuid_in_base_units(export):
    result = recorded("GPU-a")
    named(result, "l2.latency")["reason"] = "its check failed"
    found, read = export([result]), named(result, READ)
    assert found["finding_bytes_per_second", "GPU-a", READ] == read["value"]
    assert found["finding_of_limit_ratio", "GPU-a", READ] == pytest.approx(read["value"] / read["limit"])
    assert found["finding_cycles", "GPU-a", "dram.latency"] == named(result, "dram.latency")["value"]
    assert found["finding_hertz", "GPU-a", "sm.clock"] == result["device"]["sm_clock_hz"]
    assert ("finding_cycles", "GPU-a", "l2.latency") not in found


def test_the_verdict_is_that_of_check(export):
    results = [recorded("ok"), recorded("warning", ecc_corrected_new=1),
               recorded("fault", link_width=8), recorded("undecided")]
    results[3]["run"]["shared_gpu"] = True

    def statuses(found):
        return [found["health_status", result["device"]["uuid"]] for result in results]

    found = export(results)
    assert statuses(found) == [0, 1, 2, 3]
    assert found["health_check_status", "fault", "link.width"] == 2
    assert found["run_shared_gpu", "undecided"] == 1
    assert statuses(export(results, "--ignore=link", "--strict")) == [0, 2, 0, 3]


def test_only_the_newest_run_of_a_gpu_is_written(export):
    old, new = recorded("GPU-a", link_width=8), recorded("GPU-a")
    old["run"]["started"], new["run"]["started"] = "2027-01-01T00:00:00Z", "2027-01-02 01:00:00+01:00"
    found = export([old, new])
    assert found == export([new, old]) and found["health_status", "GPU-a"] == 0
    assert found["run_start_timestamp_seconds", "GPU-a"] == 1798848000


@pytest.mark.parametrize("options", [[], ["--ignore=pinned"]])
def test_a_dead_driver_replaces_the_healthy_metrics(export, options):
    assert values(export([recorded("GPU-a")], *options), "health_status") == {"GPU-a": 0}
    found = export([without_driver(), without_driver()], *options)
    assert list(values(found, "health_status").values()) == [2, 2]
    assert values(found, "host_gpus") == {"node": 0}


@pytest.mark.parametrize("name", ["empty.json", "absent.json"])
def test_a_bad_file_is_a_fault_and_holds_back_no_other(export, tmp_path, name):
    (tmp_path / "empty.json").touch()
    export([recorded("GPU-a")])
    found = export([recorded("GPU-a", link_width=8)], name, code=2)
    assert values(found, "health_status") == {"GPU-a": 2, f"unknown//{name}": 2}


def test_a_pattern_that_no_longer_matches_keeps_no_old_file(export):
    export([recorded("GPU-a")], "--ignore=pinned")
    result = recorded("GPU-a", link_width=8)
    result["findings"] = [found for found in result["findings"] if "pinned" not in found["id"]]
    assert values(export([result], "--ignore=pinned", code=2), "health_status") == {"GPU-a": 2}


def test_each_host_has_the_count_of_its_newest_run(export):
    results = [recorded(f"GPU-{card}") for card in range(3)]
    for result, host, gpus, day in zip(results, "aab", (7, 8, 4), (2, 1, 1)):
        result["host"] = {"name": host, "gpus": gpus}
        result["run"]["started"] = f"2027-01-0{day}T00:00:00Z"
    for order in (results, results[::-1]):
        assert values(export(order), "host_gpus") == {"a": 7, "b": 4}
    for result in results:
        del result["host"]["gpus"]
    assert values(export(results), "host_gpus") == {"a": 2, "b": 1}


@pytest.mark.parametrize("uuid, facts", [("GPU-a", {"backend": "opencl", "platform": "Other"}),
                                         ("GPU-a", {}), (None, {}), (None, {"pci_address": None})])
def test_cards_without_a_uuid_of_their_own_are_all_kept(export, uuid, facts):
    results = [recorded(uuid, **facts) for _ in range(3)]
    for card, result in enumerate(results):
        result["host"]["name"] = f"node{card}"
    assert len(values(export(results), "health_status")) == 3


def test_slices_that_share_a_uuid_are_all_kept(export):
    found = export([recorded("GPU-a", mig=True, sm_count=count) for count in (16, 32)])
    assert len(values(found, "health_status")) == 2


@pytest.mark.parametrize("options, message", [(["--format=csv", "--strict"], "--format csv lacks"),
                                              (["--format=prometheus", "--ignore=lnik"], "'link'")])
def test_an_option_that_would_do_nothing_is_refused(memstrata, tmp_path, options, message):
    done = memstrata("export", save(tmp_path / "run.json", recorded("GPU-a")), *options)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_the_example_alerts_fire_on_a_fault_a_lost_gpu_and_silence(root, tmp_path):
    def firing(name, series, values, when):
        return {"interval": "1h", "input_series": [{"series": series + '{uuid="a"}', "values": values}],
                "promql_expr_test": [{"expr": f'count(ALERTS{{alertname="{name}"}}) or vector(0)',
                                      "eval_time": at, "exp_samples": [{"labels": "{}", "value": count}]}
                                     for at, count in (("0h", 0), (when, 1))]}

    tests = {"rule_files": [str(root / "docs/examples/prometheus-alerts.yml")],
             "evaluation_interval": "1h",
             "tests": [firing("GpuMemoryFault", "memstrata_health_status", "1 2", "1h"),
                       firing("GpuMemoryUndecided", "memstrata_health_status", "0 3", "1h"),
                       firing("GpuVanished", "memstrata_host_gpus", "8 7+0x60", "50h"),
                       firing("GpuMemoryNotMeasured", "memstrata_run_start_timestamp_seconds",
                              "0+0x60", "50h")]}
    subprocess.run(["promtool", "test", "rules", save(tmp_path / "tests.yml", tests)], check=True)
