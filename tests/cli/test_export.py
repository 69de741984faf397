"""memstrata export: CSV, Markdown, LaTeX and Google Benchmark's JSON."""

import csv
import io
import json

import pytest
from drawn_runs import AWKWARD, made_up, save, with_text


@pytest.fixture
def export(memstrata, tmp_path):
    def run(kind, *results, options=()):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata("export", *files, "--format", kind, *options)
        assert (done.returncode, done.stderr) == (0, "")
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
    text = export("markdown", made_up("A|B"), made_up(speed=1.25))
    assert "| DRAM | (40 GiB) | 600 | 300 | 2000 | 80.0% | 2000 | 80.0% |" in text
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
