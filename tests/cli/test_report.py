"""memstrata report: one page."""

import re
import shutil

import pytest
from drawn_runs import AWKWARD, made_up, save, with_text
from report_pages import figures, prose, report, unfolded  # report is a fixture


def test_the_page_needs_no_other_file(report):
    page = report(made_up())
    addresses = re.findall(r'(?:src|srcset|href)="([^"]*)"', page)
    assert addresses and all(each.startswith(("data:", "#")) for each in addresses)
    assert "<script" not in page and "url(" not in page


def test_the_page_has_its_parts_in_order(report):
    page = report(made_up(), options=("--note", "A <recorded> run"))
    hierarchy, roofline, *others = figures(page)
    assert {"Registers", "128 KiB", "Host pinned"} <= set(hierarchy)
    assert any("GFLOP/s" in text for text in roofline) and len(others) == 6
    parts = ["A <recorded> run", "Health", "Level Size", "Reading of shared.tile.",
             "Padding a tile makes its column read 32× faster.", "Method of shared.tile.", "Skipped: needs a newer card",
             "preset default", "seed 77", "version 0.0.1", "SM clock 2000 MHz", "driver 500.1"]
    places = [prose(page).index(part) for part in parts]
    assert places == sorted(places)


def test_probes_stand_under_the_headings_that_they_name(report):
    result = made_up()
    result["probes"] = [{**result["probes"][2], "name": name, **section} for name, section in (
        ("a.one", {"section": "Tensor memory"}), ("novel.two", {"section": None}),
        ("b.three", {"section": "Tensor memory"}))]
    headings = re.findall(r"<h2>(.*)</h2>|<code>(\w+\.\w+)</code>", report(result))
    assert ["".join(each) for each in headings] == ["Tensor memory", "a.one", "b.three",
                                                    "Novel", "novel.two"]


def test_what_failed_is_shown_and_gives_no_advice(report):
    result = made_up()
    result["probes"][0].update(status="failed", reason="wrong sum", series=[])
    points = result["probes"][3]["series"][0]["points"]
    points[0].update(value=None, reason="out of memory")
    points[1].update(reason="above the limit")
    next(each for each in result["findings"] if "advice" in each)["reason"] = "implausible"
    page = report(result)
    for words in ("Failed: wrong sum", "No value at 1 of 78 points: out of memory",
                  "Failed at 1 of 78 points: above the limit", "padding_gain failed: implausible"):
        assert words in prose(page)
    assert "Padding a tile" not in page
    assert sum("failed" in texts for texts in figures(page)) == 1


def test_runs_of_one_model_get_distinct_names_and_ratios(report):
    page = report(made_up(), made_up(speed=1.25))
    assert sum({"Made-up GPU #1", "Made-up GPU #2"} <= set(texts)
               for texts in figures(page)) >= 3
    assert "dram.read_bandwidth 2000 GB/s 2500 GB/s 1.25" in prose(page)
    assert "dram.latency 600 cycles 480 cycles 0.80" in prose(page)


@pytest.mark.parametrize("gpus, labels, names", [
    (["NVIDIA X1 80GB HBM3", "NVIDIA X2"], [None, None], "X1 against X2"),
    (["NVIDIA X1 80GB", "NVIDIA X1 40GB"], [None, None], "X1 80GB against X1 40GB"),
    (["X1", "X1"], ["before", "after"], "before against after"),
    (["X1", "X2"], ["nightly", "nightly"], "X1, nightly against X2, nightly"),
])
def test_a_run_gets_the_shortest_name_that_tells_it_apart(report, gpus, labels, names):
    results = [{**made_up(gpu), "probes": [], "run": {"label": label}}
               for gpu, label in zip(gpus, labels)]
    assert f"<h1>{names}</h1>" in report(*results)


def test_a_changed_method_gets_no_ratio(report):
    newer = made_up("Newer")
    newer["probes"][3]["version"] = 2
    text = prose(report(made_up(), newer))
    assert "dram.read_bandwidth 2000 GB/s 2000 GB/s other method" in text
    assert "Newer: Measured by version 2 of the method, not 1" in text


def test_runs_need_not_share_their_probes(report):
    first, second = made_up("First"), made_up("Second")
    del first["probes"][:2], first["findings"][:3], second["probes"][2:]
    page = report(first, second)
    assert len(figures(page)) == 8
    assert "First: Not run." in prose(page) and "register.latency - 4.00 cycles -" in prose(page)


def test_ten_runs_are_all_in_each_key(report):
    page = report(*(made_up(f"GPU {i}", 1 + i / 10) for i in range(10)))
    _, roofline, equal_maps, *others = figures(page)
    assert "All 10 runs, within 3%" in equal_maps
    assert all({f"GPU {i}" for i in range(10)} <= set(texts) for texts in (roofline, *others))


def test_an_empty_run_still_has_a_page(report):
    page = report({**made_up(), "probes": [], "findings": []})
    assert "seed 77" in prose(page) and re.findall(r"<h2.*>(.*)</h2>", page) == ["Set-up"]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(report, text):
    page, plain = report(with_text(text)), report(with_text("word"))
    assert re.findall(r"</?\w+", page) == re.findall(r"</?\w+", plain)
    assert prose(page).count(text.replace("\n", " ")) >= 15


def test_the_recorded_runs_give_at_least_fifteen_figures(memstrata, root, tmp_path):
    recorded = sorted(root.glob("reports/reference/*.json"))
    assert memstrata("report", *recorded, "-o", "out").returncode == 0
    assert len(figures((tmp_path / "out/index.html").read_text(encoding="utf-8"))) >= 15


def test_a_page_that_memstrata_did_not_write_is_left_alone(memstrata, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = memstrata("report", save(tmp_path / "run.json", made_up()), "-o", ".")
    assert done.returncode == 2 and "index.html was not written by memstrata" in done.stderr
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize("script, message", [
    (None, "cannot start gnuplot: No such file or directory; install the package gnuplot-nox"),
    ("echo 'unknown or ambiguous terminal type' >&2; exit 1", "no working svg terminal; install"),
    ("[ $2 = check.batch ] && exit; echo 'line 3: out of ink' >&2; exit 1",
     "gnuplot failed with exit code 1: line 3: out of ink"),
    ("kill -TERM $$", "gnuplot failed: Terminated"),
    ("exit 0", "gnuplot failed: it did not write"),
])
def test_a_missing_or_failing_gnuplot_fails_the_command(memstrata, tmp_path, script, message):
    tools = tmp_path / "tools"
    tools.mkdir()
    if script:
        (tools / "gnuplot").write_text(f"#!{shutil.which('sh')}\n{script}\n")
        (tools / "gnuplot").chmod(0o755)
    done = memstrata("report", save(tmp_path / "run.json", made_up()), "-o", "out",
                     env={"PATH": str(tools), "TMPDIR": str(tmp_path)})
    assert done.returncode == 2 and message in done.stderr
    assert sorted(each.name for each in tmp_path.iterdir()) == ["run.json", "tools"]


def test_the_side_bar_links_to_every_heading(report):
    page = report(made_up())
    links = re.findall(r'<a href="#(.*)">(.*)</a>', page[page.index("<nav"):page.index("</nav>")])
    assert [text for _, text in links] == ["Overview", *re.findall(r"<h2.*>(.*)</h2>", page)]
    assert all(page.count(f' id="{target}"') == 1 for target, _ in links)


def leading(page):
    return re.findall(r'<img alt="([\w.]+): ', unfolded(page))


def test_the_probes_that_say_so_lead_their_section(report):
    result = made_up()
    result["probes"][4]["leads"] = result["probes"][5]["leads"] = True
    page = report(result)
    assert leading(page) == ["shared.conflicts", "shared.tile", "global.per_sm", "transfer.copy"]
    assert "Method of" not in unfolded(page) and "Padding a tile" in unfolded(page)
    assert len(re.findall(r'<img alt="[\w.]+: ', page)) == 6


def test_where_none_says_so_marked_curves_and_levels_lead(report):
    result = made_up()
    result["probes"] = result["probes"][4:1:-1] + result["probes"][:2]
    assert leading(report(result))[:2] == ["global.bandwidth", "global.latency"]


def test_a_closed_fold_gives_the_version_and_any_trouble(report):
    result, newer = made_up(), made_up("Newer")
    result["probes"][4].update(status="failed", reason="wrong sum", series=[])
    result["probes"][0].update(version=3, measured_version=2)
    shown = prose(unfolded(report(result)))
    for words in ("global.per_sm version 1 failed", "texture.absent version 1 skipped",
                  "shared.conflicts version 3 (measured by 2)"):
        assert words in shown
    newer["probes"][3]["version"] = 2
    assert "global.bandwidth versions 1, 2" in prose(report(made_up(), newer))


def test_a_page_of_few_probes_hides_no_method(report):
    result = made_up()
    del result["probes"][2:]
    assert prose(unfolded(report(result))).count("Method of") == 2


def test_the_user_names_runs_and_places_kernels(report):
    page = report(made_up(), made_up(speed=1.25),
                  options=("--name", "old", "--name", "new", "--point", "my <gemm>,8,9000"))
    assert "<h1>old against new</h1>" in page and "my <gemm>" in figures(page)[1]


def test_a_kernel_without_a_roofline_is_refused(memstrata, tmp_path):
    path = save(tmp_path / "run.json", {**made_up(), "findings": []})
    done = memstrata("report", path, "-o", "out", "--point", "gemm,8,9000")
    assert done.returncode == 2 and "--point needs a roofline" in done.stderr
    assert not (tmp_path / "out").exists()
