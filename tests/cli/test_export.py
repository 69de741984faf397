"""memstrata export: CSV, Markdown, LaTeX and Google Benchmark's JSON."""

import csv
import io
import json
import os
import resource
import signal

import pytest
from drawn_runs import AWKWARD, made_up, save, with_text
from gate_runs import FIXTURES

FORMATS = [[kind, *options] for kind in ("csv", "markdown", "latex", "benchmark-json")
           for options in ([], ["--findings"])]
RECORDED = FIXTURES / "runs/idle/h100-1.json"


@pytest.fixture
def export(memstrata, tmp_path):
    def run(kind, *results, options=()):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata("export", *files, "--format", kind, *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def test_csv_has_one_row_for_each_point(export):
    result = made_up()
    result["probes"][1]["series"][1]["points"][2].update(value=None, reason="none", facts={"n": 3})
    table = rows(export("csv", result, made_up("Other")))
    points = sum(len(each["points"]) for probe in result["probes"] for each in probe["series"])
    assert len(table) == 2 * points
    assert {row["run"] for row in table} == {"Made-up GPU", "Other"}
    absent = next(row for row in table if row["reason"])
    assert {"probe": "shared.tile", "series": "width=8", "param_width": "8", "x_label": "swizzled",
            "value": "", "unit": "cycles", "fact_n": "3"}.items() <= absent.items()


def test_csv_gives_a_point_its_own_limit(export):
    result = made_up()
    result["probes"][3]["series"][0]["points"][1]["limit"] = 3e12
    limits = [row["limit"] for row in rows(export("csv", result)) if row["probe"] == "global.bandwidth"]
    assert list(map(float, limits[:3])) == [2.2e12, 3e12, 2.2e12]


def test_csv_has_findings_on_request(export):
    table = {row["id"]: row for row in rows(export("csv", made_up(), options=["--findings"]))}
    assert len(table) == len(made_up()["findings"])
    assert float(table["dram.read_bandwidth"]["value"]) == 2e12
    assert table["l1.read_bandwidth"]["limit_nominal"] == "true"


@pytest.mark.parametrize("options", [[], ["--findings"]])
@pytest.mark.parametrize("text", [*AWKWARD, "+1", "-1", "\t=1", "a,b"])
def test_a_csv_cell_keeps_its_text_and_is_no_formula(export, text, options):
    table = rows(export("csv", with_text(text), options=options))
    assert table[0]["device"].endswith(text.replace("\n", " ").replace("\t", " "))
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in table for cell in row.values())


def test_markdown_has_the_summary_and_ratios(export):
    assert "| DRAM | (40 GiB) | 600 | 300 | 2000 | 80.0% | 2000 | 80.0% |" in export("markdown", made_up())
    text = export("markdown", made_up("A|B"), made_up(speed=1.25), options=["--findings"])
    assert "| Finding | A\\|B | Made-up GPU | Ratio |" in text
    assert "| dram.read\\_bandwidth | 2000 GB/s | 2500 GB/s | 1.25 |" in text


def test_latex_is_a_booktabs_table_with_its_warnings(export):
    result = made_up()
    result["run"]["warnings"] = ["50% hot"]
    text = export("latex", result)
    assert text.index("\\toprule") < text.index("\\midrule") < text.index("\\bottomrule")
    assert "DRAM & (40 GiB) & 600 & 300 & 2000 & 80.0\\% & 2000 & 80.0\\% \\\\" in text
    assert "Warning: 50\\% hot" in text


def test_benchmark_json_gives_times_where_less_is_better(export):
    listed = json.loads(export("benchmark-json", made_up()))["benchmarks"]
    entries = {entry["name"]: entry for entry in listed}
    assert len(entries) == len(listed)
    assert entries["dram.latency"]["real_time"] == 300
    assert entries["dram.read_bandwidth"]["real_time"] == 500000
    assert entries["dram.read_bandwidth"]["bytes_per_second"] == 2e12
    assert entries["shared.tile/request/width=4/plain"]["real_time"] == 16
    assert "l1.capacity" not in entries and "tlb.reach" not in entries


def test_benchmark_json_of_findings_tells_runs_apart(export):
    text = export("benchmark-json", made_up("A"), made_up("B"), options=["--findings"])
    names = [entry["name"] for entry in json.loads(text)["benchmarks"]]
    assert {"A/dram.latency", "B/dram.latency"} <= set(names)
    assert all(name.count("/") == 1 for name in names)


@pytest.mark.parametrize("output, message", [("run.json", "would overwrite the input"),
                                             ("absent/out.csv", "the folder absent does not exist")])
def test_a_bad_output_is_refused(memstrata, tmp_path, output, message):
    before = save(tmp_path / "run.json", made_up()).read_bytes()
    done = memstrata("export", "run.json", "--format", "csv", "-o", output)
    assert done.returncode == 2 and message in done.stderr
    assert (tmp_path / "run.json").read_bytes() == before


def test_csv_of_findings_ends_with_the_run_and_the_traits(memstrata):
    table = rows(memstrata("export", RECORDED, "--format=csv", "--findings").stdout)
    recorded = json.loads(RECORDED.read_text())
    assert list(table[0].items())[-8:] == [
        ("started", recorded["run"]["started"]), ("driver", recorded["device"]["driver"]),
        ("memstrata_version", recorded["tool"]["version"]), ("memstrata_commit", recorded["tool"]["commit"]),
        ("sm_clock_hz", str(recorded["device"]["sm_clock_hz"])),
        ("clock", "sm"), ("level", "Registers"), ("role", "latency")]
    intervals = {row["id"]: row["interval"] for row in table}
    assert (intervals["l1.capacity"], intervals["dram.latency"]) == ("bracket", "confidence")


def test_csv_rows_line_up_when_a_later_file_brings_new_columns(export):
    later = made_up("Later")
    later["probes"][0]["series"][0]["params"]["depth"] = 7
    later["probes"][0]["series"][0]["points"][0]["facts"] = {"new": "yes"}
    first = made_up()
    first["probes"][0]["series"][0]["points"][0]["facts"] = {"old": 1}
    table = rows(export("csv", first, later, options=["--identify"]))
    assert all(None not in row and None not in row.values() for row in table)
    assert [(row["run"], row["param_depth"], row["fact_old"], row["fact_new"]) for row in table
            if row["fact_old"] or row["fact_new"]] == [("Made-up GPU", "", "1", ""),
                                                       ("Later", "7", "", "yes")]


@pytest.mark.parametrize("text", [*AWKWARD, "\x01\x02\x03"])
def test_benchmark_json_keeps_text_as_text(export, text):
    result = with_text(text)
    result["findings"][0].update(id=text + "!", reason=text)
    entry = json.loads(export("benchmark-json", result, made_up()))["benchmarks"][0]
    shown = "".join(" " if letter < " " else letter for letter in text)
    assert (entry["name"], entry["error_message"]) == (f"{shown}/{shown}!", shown)


@pytest.mark.parametrize("options", FORMATS)
def test_identity_is_left_out_unless_it_is_asked_for(memstrata, tmp_path, options):
    result = json.loads(RECORDED.read_text())
    result["host"]["name"] = "secret7"
    identity = ["secret7", result["device"]["uuid"], result["device"]["pci_address"]]
    text = " on ".join(identity)
    result["run"].update(label="secret7", warnings=[text])
    result["findings"][0]["reason"] = result["probes"][0]["series"][0]["points"][0]["reason"] = text
    files = [save(tmp_path / name, result) for name in ("secret7.json", "secret7-b.json")]
    hidden = memstrata("export", *files, "--format", *options)
    shown = memstrata("export", *files, "--identify", "--format", *options)
    assert hidden.returncode == 0 and not any(word in hidden.stdout for word in identity)
    assert all(word in shown.stdout for word in identity)


@pytest.mark.parametrize("options", FORMATS)
def test_a_shared_gpu_is_named(memstrata, options):
    done = memstrata("export", RECORDED, FIXTURES / "runs/shared/h100.json", "--format", *options)
    warning, = done.stderr.splitlines()
    assert done.returncode == 0 and "shared/h100.json: another process" in warning


GOOD = json.dumps(made_up())


@pytest.mark.parametrize("content, holds", [
    (GOOD.encode(), "holds a measurement"),
    (json.dumps(made_up(), sort_keys=True).encode()[:-50], "may hold a measurement"),
    (GOOD.replace('"schema": 1', '"schema": 2').encode(), "may hold a measurement"),
    (GOOD.replace('"schema": 1,', "").encode(), "may hold a measurement"),
    (b"a line of a log\n" + GOOD.encode(), "may hold a measurement"),
    (GOOD.encode("utf-16"), "may hold a measurement"),
    (GOOD.replace('"seed"', '"merged_runs": 3, "seed"').encode(), "holds a baseline"),
], ids=range(7))
def test_a_result_is_never_replaced(memstrata, tmp_path, content, holds):
    (tmp_path / "r1.json").write_bytes(content)
    (tmp_path / "link").symlink_to("r1.json")
    for output in ("r1.json", "link"):
        done = memstrata("export", "--format=csv", "-o", output, RECORDED)
        assert done.returncode == 2 and f"{output} {holds}" in done.stderr
    assert (tmp_path / "r1.json").read_bytes() == content


def test_an_earlier_export_is_replaced(memstrata, tmp_path):
    for options in [*FORMATS, ["prometheus"], FORMATS[0]]:
        assert memstrata("export", RECORDED, "-o", "out", "--format", *options).returncode == 0
    assert (tmp_path / "out").read_text().startswith("run,device,probe")


def test_too_many_files_are_refused_before_any_is_read(memstrata):
    done = memstrata("export", *["absent.json"] * 201, "--format=latex")
    assert done.returncode == 2 and "at most 200 files" in done.stderr


@pytest.fixture
def many(tmp_path):
    """More files than wait in memory, with a temporary folder for them."""
    (tmp_path / "spool").mkdir()
    files = [save(tmp_path / f"{i}.json", made_up(f"GPU {i}")) for i in range(40)]
    return files, {**os.environ, "TMPDIR": str(tmp_path / "spool")}


def test_many_files_keep_their_order_and_leave_nothing_behind(memstrata, tmp_path, many):
    files, environment = many
    done = memstrata("export", *files, "--format=csv", "--findings", env=environment)
    names = [row["run"] for row in rows(done.stdout) if row["id"] == "l2.latency"]
    assert names == [f"GPU {i}" for i in range(40)]
    assert not list((tmp_path / "spool").iterdir())


def test_the_first_bad_file_is_named_and_nothing_is_printed(memstrata, many):
    files, environment = many
    files[20].write_text("{")
    files[21].write_text("")
    done = memstrata("export", *files, "--format=csv", env=environment)
    assert (done.returncode, done.stdout) == (2, "") and "20.json: truncated" in done.stderr


def test_a_full_temporary_folder_is_named_and_the_old_export_kept(memstrata, tmp_path, many):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    files, environment = many
    (tmp_path / "out.csv").write_text("old")
    done = memstrata("export", *files, "--format=csv", "-o", "out.csv", env=environment,
                     preexec_fn=limit_files)
    assert done.returncode == 2 and "TMPDIR" in done.stderr
    assert (tmp_path / "out.csv").read_text() == "old"
