"""memstrata export: the table for a paper, in Markdown, and what its options choose."""

import pytest
from drawn_runs import REFERENCE, finding, made_up, save
from gate_runs import probe_named
from opencl_runs import through_opencl
from paper_tables import Table


@pytest.fixture
def export(memstrata, tmp_path):
    def run(results, *options, kind="markdown"):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        return memstrata("export", *files, "--format", kind, *options)

    return run


def pair():
    return [made_up("A"), made_up("B", speed=1.25)]


def placed(name, value, unit, level, rank, role, **more):
    return finding(name, value, unit, clock="chip", role=role,
                   level={"name": level, "place": "chip", "rank": rank}, **more)


def test_two_runs_give_one_table_in_words_with_ratios(export):
    table = Table(export(pair()))
    assert table.text.startswith("### Memory hierarchy of A and B\n") and table.text.count("###") == 1
    assert table.heading == ["Level", "Quantity", "A", "B", "Ratio"]
    assert list(table.rows)[0] == ("Registers", "Latency (cycles)")
    assert table.rows["DRAM", "Size (GiB)"] == ["(40)", "(40)", "1.00"]
    assert table.rows["DRAM", "Latency (cycles)"] == ["600", "480", "0.80"]
    assert table.rows["DRAM", "Triad (GB/s)"] == ["2000", "2500", "1.25"]
    assert table.rows["Host pinned", "From GPU (GB/s)"] == ["48.0", "60.0", "1.25"]
    assert not any(each["id"] in table.text for each in made_up()["findings"])
    for note in ("A: A, 100 SMs at 2000 MHz, driver 500.1; one run.", "Ratio: B over A.", "Sizes per SM: L1.", "(Size): from"):
        assert f"- {note}" in table.text


def test_one_run_keeps_its_summary_unless_the_table_is_asked_for(export):
    assert "| Level | Size | Cycles |" in export([made_up()]).stdout
    table = Table(export([made_up("A")], "--table=paper"))
    assert table.heading == ["Level", "Quantity", "A", "Of peak"]
    assert table.rows["DRAM", "Read (GB/s)"] == ["2000", "80.0%"]
    assert table.rows["L1", "Read (GB/s)"] == ["25000", "\\~97.7%"] and "peak is assumed" in table.text


def test_more_runs_have_no_ratios_and_share_their_notes(export):
    table = Table(export([made_up(speed=1 + i) for i in range(3)], "--name=a", "--name=b", "--name=c"))
    assert table.heading == ["Level", "Quantity", "a", "b", "c"]
    assert table.rows["DRAM", "Read (GB/s)"] == ["2000", "4000", "6000"]
    assert "- a, b, c: Made-up GPU, 100 SMs" in table.text


def test_traits_and_not_ids_give_the_rows(export):
    first, second = pair()
    first["findings"] = [placed("x.a", 512 << 10, "B", "Slab", 9, "capacity"),
                         placed("x.b", 3e12, "B/s", "Top", 1, "broadcast_bandwidth")]
    second["findings"] = [placed("y.a", 4 << 20, "B", "Slab", 9, "capacity"),
                          placed("x.b", 1e12, "B/s", "Top", 1, "read_bandwidth")]
    table = Table(export([first, second]))
    assert list(table.rows.items()) == [(("Top", "Read (GB/s)"), ["–", "1000", ""]),
                                        (("Top", "Broadcast (GB/s)"), ["3000", "–", ""]),
                                        (("Slab", "Size (MiB)"), ["0.50", "4", "8.00"])]
    assert "- Broadcast: " in table.text and "A dash: no value" in table.text


def test_runs_without_levels_show_their_other_findings(export):
    runs = [each | {"findings": [finding("a.b", 6e-6, "s", title="A small copy")]} for each in pair()]
    assert Table(export(runs)).rows == {("", "A small copy (µs)"): ["6.00", "6.00", "1.00"]}


@pytest.mark.parametrize("count", [2, 3])
def test_figures_of_different_methods_are_marked(export, count):
    runs = [made_up(f"GPU {i}") for i in range(count)]
    probe_named(runs[-1], "global.bandwidth")["version"] = 2
    table = Table(export(runs))
    assert table.rows["DRAM", "Read (GB/s)†"] == ["2000", "2000", "2000" if count == 3 else ""]
    assert ("DRAM", "Latency (cycles)") in table.rows and "†Measured by different methods" in table.text


def test_what_is_doubtful_is_said_of_the_rows_that_are_shown(export):
    first, second = pair()
    second["run"]["shared_gpu"] = True
    found = {each["id"]: each for each in second["findings"]}
    found["dram.read_bandwidth"]["reason"] = "too high"
    found["l1.capacity"]["remark"] = "the driver disagrees"
    found["shared.padding_gain"]["title"] = "Padding by two"
    table = Table(export([first, second], "--only=dram,l1,shared.padding_gain"))
    assert table.rows["DRAM", "Read (GB/s)"] == ["2000", "2500!", ""]
    for words in ("Warning for B: another process", "failed: too high", "the driver disagrees",
                  "stands for: Padding by two"):
        assert words in table.text
    text = export([first, second], "--only=registers").stdout
    assert "another process" in text and "too high" not in text and "disagrees" not in text


@pytest.mark.parametrize("options, cells", [
    ([], {"Latency (ns)": ["300", "600", "2.00"]}),
    (["--latency=cycles"], {"Latency (cycles)": ["600", "600 ns", "2.00"]}),
])
def test_cycles_and_seconds_stand_side_by_side(export, options, cells):
    table = Table(export([made_up(), through_opencl(slowdown=2)], "--only=dram.latency,host", *options))
    assert {key[1]: row for key, row in table.rows.items() if key[0] == "DRAM"} == cells
    assert ("Host pinned", "To device (GB/s)") in table.rows
    assert "Made-up CPU (CPU, through OpenCL), 2 logical cores, driver" in table.text and "all SMs" not in table.text


def test_nanoseconds_follow_each_runs_own_clock(export):
    first, second = made_up("A"), made_up("B")
    second["device"]["sm_clock_hz"] = 1e9
    assert Table(export([first, second], "--latency=ns")).rows["DRAM", "Latency (ns)"] == ["300", "600", "2.00"]


def test_a_small_ratio_keeps_two_digits(export):
    table = Table(export([made_up("A"), made_up("B", speed=0.004)]))
    assert table.rows["DRAM", "Read (GB/s)"] == ["2000", "8.00", "0.0040"]


@pytest.mark.parametrize("options, rows", [
    (["--only=l1"], ["L1 Size", "L1 Latency", "L1 Read"]),
    (["--only= Shared , REGISTERS"], ["Registers Latency", "Shared Latency"]),
    (["--only=L2, near"], ["L2, near Size", "L2, near Latency"]),
    (["--only=l2", "--ignore=latency"], ["L2 Size", "L2, near Size"]),
    (["--only=size", "--ignore=l2"], ["L1 Size", "DRAM Size"]),
    (["--only=bandwidth", "--ignore=host,dram"], ["L1 Read"]),
    (["--only=write", "--ignore=host staged", "--ignore=pageable.*"], ["DRAM Write", "Host pinned From GPU"]),
    (["--only=shared.*"], ["Shared Latency", "Other Title of shared.padding\\_gain"]),
    (["--only=shared.tile", "--only=l1.latency"], ["L1 Latency", "Other Title of shared.padding\\_gain"]),
    (["--only=tlb"], ["Title of tlb.reach"]),
])
def test_rows_are_chosen_by_level_quantity_id_or_probe(export, options, rows):
    chosen = Table(export(pair(), *options)).rows
    assert [f"{level} {quantity.split(' (')[0]}".strip() for level, quantity in chosen] == rows


def test_every_finding_of_a_real_run_has_one_row(memstrata):
    recorded = REFERENCE / "h100.json"
    findings = memstrata("export", recorded, "--format=csv", "--findings").stdout.splitlines()[1:]
    assert len(Table(memstrata("export", recorded, "--format=markdown", "--only=*")).rows) == len(findings)


def test_names_serve_every_format_and_are_not_masked(export):
    runs = [each | {"host": {"name": "lab"}} for each in pair()]
    for kind in ("csv", "markdown", "latex", "benchmark-json"):
        assert "our lab" in export(runs, "--name=our lab", "--name=theirs", kind=kind).stdout


@pytest.mark.parametrize("options, message", [
    ("latex --only=darm", "--only 'darm' matches no row; did you mean 'dram'? Choose from registers,"),
    ("latex --ignore=l1,dram.latancy", "--ignore 'dram.latancy' matches no row; did you mean 'dram.latency'?"),
    ("latex --only=", "--only '' matches no row"),
    ("latex --only=l1 --ignore=l1", "leaves no row"),
    ("latex --name=A,B", "one --name for each file"),
    ("latex --name=A --name=", "run1.json is empty"),
    ("latex --latex-label=a}b", "--latex-label takes letters"),
    ("latex --findings --only=l1", "which --findings replaces"),
    ("latex --table=summaries", "paper"),
    ("latex --table=paper --findings", "give one of them"),
    ("csv --ignore=l1", "--format csv lacks"),
    ("prometheus --table=paper", "--format prometheus lacks"),
])
def test_a_mistaken_option_is_named_and_the_old_table_kept(export, tmp_path, options, message):
    kind, *rest = options.split()
    (tmp_path / "old.tex").write_text("old")
    done = export(pair(), *rest, "-o", "old.tex", kind=kind)
    assert done.returncode == 2 and message in done.stderr
    assert (tmp_path / "old.tex").read_text() == "old"


def test_a_cpus_cache_size_from_the_system_has_its_row(export):
    cpu = through_opencl()
    cpu["findings"].append(finding("l3.capacity", 1, "B", role="capacity", clock="chip", reported=2**25,
                                   level={"name": "L3", "place": "chip", "rank": 90})
                           | {"value": None, "low": None, "high": None, "reason": "no step"})
    assert Table(export([cpu, cpu], "--only=l3")).rows == {("L3", "Size (MiB)"): ["(32)", "(32)", "1.00"]}
