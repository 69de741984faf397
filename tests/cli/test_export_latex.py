"""The table for a paper, compiled into a two-column article."""

import json
import re
import shutil
import subprocess

import pytest
from drawn_runs import REFERENCE, AWKWARD, made_up, save, with_text
from gate_runs import FIXTURES, named, real_run
from opencl_runs import through_opencl, with_four_caches

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
RECORDED = [REFERENCE / "h100.json", REFERENCE / "h200.json"]


@pytest.fixture
def floats(memstrata, tmp_path):
    """Writes NAME.tex, and returns the environment of each float in it."""

    def run(name, results, *options):
        files = [save(tmp_path / f"{name}-{i}.json", each) if isinstance(each, dict) else each
                 for i, each in enumerate(results)]
        done = memstrata("export", *files, "--format=latex", "-o", f"{name}.tex", *options)
        assert done.returncode == 0, done.stderr
        return re.findall(r"\\begin\{(table\*?)\}", (tmp_path / f"{name}.tex").read_text())

    return run


def compiled(folder, body=""):
    """The log and the text of an article that has every table in the folder."""
    tables = "".join(f"\\input{{{path.name}}}" for path in sorted(folder.glob("*.tex")))
    (folder / "paper.ltx").write_text("\\documentclass[twocolumn]{article}\\usepackage{booktabs}\n"
                                      f"\\begin{{document}}\\listoftables {body}{tables}\\end{{document}}\n")
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.ltx"],
                              cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        assert done.returncode == 0, done.stdout
    text = subprocess.run(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, capture_output=True,
                          text=True, check=True).stdout
    return done.stdout, text


def test_tables_of_any_number_of_runs_fit_the_page(floats, tmp_path):
    def called(*names):
        return [f"--name={name}" for name in names]

    cpu = through_opencl("pthread-skylake-avx512-Intel(R) Xeon(R) Platinum 8481C CPU @ 2.70GHz")
    assert floats("one", RECORDED[:1], "--table=paper") == ["table"]
    assert floats("two", RECORDED) == ["table"]
    assert floats("labelled", RECORDED, "--latex-label=tab:ours") == ["table"]
    assert floats("cpu", [RECORDED[0], cpu]) == ["table"]
    assert set(floats("tallest", [FIXTURES / "released/0.1.0/h100.json", cpu])) == {"table"}
    assert floats("vendors", [RECORDED[0], with_four_caches()]) == ["table*"]
    assert floats("wide", RECORDED, *called("GeForce RTX 4090 Laptop GPU", "Radeon RX 7900 XTX")) == ["table"]
    assert floats("wider", RECORDED, *called("Workstation Edition", "Uncompromisingly")) == ["table"]
    assert floats("five", (RECORDED * 3)[:5]) == ["table*"]
    assert floats("ten", RECORDED * 5) == ["table*"]
    assert set(floats("many", RECORDED * 12)) == {"table*"}
    assert set(floats("every", RECORDED, "--only=*")) == {"table"}
    log, text = compiled(tmp_path, "See Table~\\ref{tab:two} and Table~\\ref{tab:ours}.")
    assert not re.search("Overfull|Warning", log), log
    assert re.search(r"Table \d+: Memory hierarchy of H100 and H200\nLevel Quantity H100 H200 Ratio", text)
    first, second = (named(real_run(card), "dram.read_bandwidth")["value"] / 1e9 for card in ("h100", "h200"))
    assert f"Read (GB/s) {first:.0f} {second:.0f} {second / first:.2f}" in text
    assert "Run 2 is Uncompromisingly." in text.replace("\n", " ")
    assert "Run " not in (tmp_path / "wide.tex").read_text() and "Run 2: pthread" in text.replace("\n", " ")
    many = (tmp_path / "many.tex").read_text()
    assert sum(line.count(" & ") - 1 for line in many.splitlines() if "Triad (" in line) == 24


def test_text_from_users_and_files_stays_text(floats, tmp_path):
    for i, text in enumerate([*AWKWARD, "(a)", "*", "†", " "]):
        result = with_text(text)
        result["findings"][0].update(clock="sm", role="latency", remark=text,
                                     level={"name": text, "place": "sm", "rank": 0})
        floats(f"t{i}", [result, made_up()], "--only=*.latency,p.lines", f"--caption={text}",
               f"--name={text} {text}", "--name=B")
    floats("summary", [with_text(" ".join(AWKWARD))])
    floats("ratios", [with_text(" ".join(AWKWARD)), made_up()], "--findings")
    empty = json.loads(RECORDED[0].read_text()) | {"findings": [], "probes": []}
    assert floats("empty", [empty, empty]) == ["table"]
    assert "$5 %s %n" in compiled(tmp_path)[1]


def test_medians_of_three_devices_fit_one_float_with_any_latin_caption(floats, tmp_path):
    runs = [real_run(card) for card in ("h100", "h100", "h200", "h200")]
    for seed, run in enumerate(runs):
        run["run"]["seed"] = seed
    assert len(floats("three", [*runs, with_four_caches()], "--caption=„Pamięć” ‹ą›")) == 1
    assert len(floats("two", runs, "--caption=«Þ»")) == 1
    log, text = compiled(tmp_path)
    assert not re.search("Overfull|Warning", log), log
    assert "median of 2 runs" in text.replace("\n", " ")
