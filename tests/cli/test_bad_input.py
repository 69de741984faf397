"""Files that are not results, and results as other tools save them."""

import gzip
import json
import os
import resource
import subprocess

import pytest
from gate_runs import healthy, named, probe_named, save_all, scale

COMMANDS = (["compare", "run0.json"], ["check"], ["baseline", "-o", "out.json"], ["fleet"])
GOOD = json.dumps(healthy(), indent=1)


def changed(change):
    result = healthy()
    change(result)
    return json.dumps(result)


def first_point(result, probe):
    return probe_named(result, probe)["series"][0]["points"][0]


BAD = {
    "the file is empty": ["", " \r\n", "\ufeff"],
    "truncated": [GOOD[:length] for length in (1, 12, 300, len(GOOD) // 2, len(GOOD) - 1)],
    "not a memstrata result": ["[1, 2]", '{"benchmarks": []}', "id,value\n1,2\n", "4", "\0\0\0\0",
                               '{"schema": "1"}'],
    "nested too deeply": ["[" * 100_000, '{"a":' * 100_000],
    "schema 2 is newer": [changed(lambda result: result.update(schema=2, findings={}))],
    "is not UTF-8 text": [GOOD.replace("Title", "Títle").encode("latin-1")],
    "UTF-16": [mark + GOOD.encode(order) for order in ("utf-16-le", "utf-16-be")
               for mark in (b"", "\ufeff".encode(order))],
    "compressed with gzip": [gzip.compress(GOOD.encode())],
    "invalid JSON at line": [GOOD + GOOD, GOOD.replace('"seconds": 9', '"seconds": 9,5'),
                             GOOD.replace('"seconds": 9', '"seconds": NaN'),
                             GOOD.replace('"seconds": 9', '"seconds": 1e999')],
    "duplicate object key": [GOOD.replace('"seconds": 9', '"complete": false')],
    "finding l2.latency: it appears twice": [
        changed(lambda result: result["findings"].append(named(result, "l2.latency")))],
    "probe shared.conflicts: it appears twice": [
        changed(lambda result: result["probes"].append(result["probes"][0]))],
    'findings[0]: "value" must be a number': [
        changed(lambda result: result["findings"][0].update(value="4,0"))],
    '"better" cannot be " [2J"': [
        changed(lambda result: result["findings"][0].update(better="\x1b[2J"))],
    '"link_width" must be a number': [
        changed(lambda result: result["device"].update(link_width="x8"))],
    "cannot be negative": [changed(lambda result: result["findings"][0].update(tolerance=-1))],
    '"findings" is missing': [changed(lambda result: result.pop("findings"))],
    "limit of 4096 findings": [
        changed(lambda result: result.update(findings=result["findings"][:1] * 4097))],
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_named_with_its_cause(memstrata, tmp_path, cause):
    save_all(tmp_path, [healthy()])
    for content in BAD[cause]:
        (tmp_path / "bad.json").write_bytes(content.encode() if isinstance(content, str) else content)
        for command in COMMANDS:
            done = memstrata(*command, "bad.json")
            assert (done.returncode, done.stdout) == (2, "")
            assert "bad.json: " in done.stderr and cause in done.stderr
    assert not (tmp_path / "out.json").exists()


@pytest.mark.parametrize("change, cause", [
    *((lambda result, x=x: first_point(result, "shared.tile").update(x=x), "axis's 3 labels")
      for x in (-1, 0.5, 3, 1e300)),
    (lambda result: first_point(result, "shared.tile").pop("x"), 'points[0]: "x" is missing'),
    (lambda result: result["probes"][0]["series"][0].update(params={"a": {}}), '"a" in "params"'),
])
def test_a_bad_curve_is_refused(memstrata, tmp_path, change, cause):
    (tmp_path / "bad.json").write_text(changed(change))
    done = memstrata("check", "bad.json")
    assert done.returncode == 2 and cause in done.stderr


def test_a_mistake_inside_a_curve_is_refused_by_every_command(memstrata, tmp_path):
    save_all(tmp_path, [healthy()])
    (tmp_path / "bad.json").write_text(GOOD.replace('"points": [', '"points": [oops', 1))
    messages = {memstrata(*command, "bad.json").stderr for command in COMMANDS}
    assert len(messages) == 1 and "bad.json: invalid JSON at line" in messages.pop()


def test_what_is_not_a_readable_file(memstrata, tmp_path):
    with open(tmp_path / "huge.json", "wb") as huge:
        huge.truncate((64 << 20) + 1)
    for path, cause in ((".", "a folder"), ("none.json", "No such file"), ("huge.json", "64 MiB")):
        done = memstrata("check", path)
        assert done.returncode == 2 and f"{path}: " in done.stderr and cause in done.stderr


def test_a_pipe_is_read_up_to_the_limit(memstrata):
    assert memstrata("check", "/dev/stdin", input=GOOD).returncode == 0
    with subprocess.Popen(["yes", " "], stdout=subprocess.PIPE) as endless:
        done = memstrata("check", "/dev/stdin", stdin=endless.stdout)
        endless.kill()
    assert done.returncode == 2 and "64 MiB" in done.stderr


@pytest.mark.parametrize("rewrite", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: json.dumps(json.loads(text), sort_keys=True, separators=(",", ":")),
    lambda text: json.dumps(json.loads(text, parse_int=float)),
    lambda text: text.replace('"seconds"', '"unknown": [{"series": 1}], "seconds"'),
    lambda text: subprocess.check_output(["jq", "-S", "."], input=text, text=True),
])
def test_a_result_saved_another_way_gives_the_same_verdict(memstrata, tmp_path, rewrite):
    save_all(tmp_path, [healthy()])
    text = json.dumps(scale(healthy(), "dram.read_bandwidth", 0.5), indent=1)
    outputs = []
    for content in (text, rewrite(text)):
        (tmp_path / "new.json").write_bytes(content.encode())
        runs = [memstrata(*command, "new.json") for command in COMMANDS]
        outputs.append([(done.returncode, done.stdout) for done in runs])
    assert outputs[0] == outputs[1]
    assert [code for code, _ in outputs[0]] == [1, 1, 4, 1]


def test_a_decimal_comma_locale_changes_nothing(memstrata, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    german = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    paths = save_all(tmp_path, [healthy(), scale(healthy(), "l2.latency", 1.0175)])
    for command in (["compare", "--tolerance", "1.8"], ["baseline", "-o", "-"]):
        done = memstrata(*command, *paths, env=german)
        assert (done.returncode, done.stdout) == (0, memstrata(*command, *paths).stdout)


def test_millions_of_values_are_refused_before_they_are_parsed(memstrata, tmp_path):
    (tmp_path / "huge.json").write_text('{"items": [' + "{}," * 3_000_000 + "{}]}")
    done = memstrata("show", "huge.json")
    assert done.returncode == 2 and "huge.json" in done.stderr and "2000000 values" in done.stderr


@pytest.mark.parametrize("item", ["0", '"text"', "1.5"])
def test_running_out_of_memory_is_named(memstrata, tmp_path, item):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (40 << 20, 40 << 20))

    if memstrata("--version", preexec_fn=limit_memory).returncode != 0:
        pytest.skip("this build cannot start in so little memory, as under a sanitizer")
    (tmp_path / "big.json").write_text('{"items": [' + f"{item}," * 1_900_000 + "0]}")
    done = memstrata("show", "big.json", preexec_fn=limit_memory)
    assert done.returncode == 2 and "big.json: out of memory" in done.stderr
