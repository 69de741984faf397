"""export --format prometheus, read by the real promtool and node_exporter."""

import json
import re
import socket
import subprocess
import time
import urllib.request

import pytest
from drawn_runs import AWKWARD, save, with_text
from gate_runs import FIXTURES, named

RECORDED = FIXTURES / "runs/idle/h200-1.json"
READ = "dram.read_bandwidth"


def recorded(uuid, **facts):
    result = json.loads(RECORDED.read_text())
    result["device"].update(uuid=uuid, **facts)
    return result


def samples(text):
    """Maps (metric, UUID, other labels' values...) to the value. The order of labels is lost."""
    found = {}
    for name, labels, value in re.findall(r"^memstrata_(\w+)\{(.*)\} (\S+)$", text, re.MULTILINE):
        pairs = dict(re.findall(r'(\w+)="((?:\\.|[^"])*)"', labels))
        key = (name, pairs.pop("uuid"), *(pairs[label] for label in sorted(pairs)))
        assert key not in found
        found[key] = float(value)
    return found


@pytest.fixture
def export(memstrata, tmp_path):
    def run(results, *options):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata("export", *files, "--format=prometheus", "-o", "gpu.prom", *options)
        assert done.returncode == 0, done.stderr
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


def test_gpus_that_failed_to_open_show_as_faults(export):
    failed = recorded(None)
    failed.update(findings=[], probes=[], device={"name": "unknown GPU"})
    failed["run"].update(complete=False, error="cannot open the GPU")
    found = export([failed, failed])
    assert [value for key, value in found.items() if key[0] == "health_status"] == [2, 2]


@pytest.mark.parametrize("options, message", [(["--format=csv", "--strict"], "--format csv lacks"),
                                              (["--format=prometheus", "--ignore=lnik"], "'link'")])
def test_an_option_that_would_do_nothing_is_refused(memstrata, options, message):
    done = memstrata("export", RECORDED, *options)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_the_example_alerts_fire_on_a_fault_and_on_silence(root, tmp_path):
    def firing(name, series, values, when):
        return {"interval": "1h", "input_series": [{"series": series + '{uuid="a"}', "values": values}],
                "promql_expr_test": [{"expr": f'count(ALERTS{{alertname="{name}"}}) or vector(0)',
                                      "eval_time": at, "exp_samples": [{"labels": "{}", "value": count}]}
                                     for at, count in (("0h", 0), (when, 1))]}

    tests = {"rule_files": [str(root / "docs/examples/prometheus-alerts.yml")],
             "evaluation_interval": "1h",
             "tests": [firing("GpuMemoryFault", "memstrata_health_status", "1 2", "1h"),
                       firing("GpuMemoryUndecided", "memstrata_health_status", "0 3", "1h"),
                       firing("GpuMemoryNotMeasured", "memstrata_run_start_timestamp_seconds",
                              "0+0x60", "50h")]}
    subprocess.run(["promtool", "test", "rules", save(tmp_path / "tests.yml", tests)], check=True)
