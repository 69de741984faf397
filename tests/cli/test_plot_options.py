"""What authors choose: units, series, ranges and names."""

import re

import pytest
from drawn_runs import made_up, save
from gate_runs import probe_named
from plotting import plot, texts  # noqa: F401


def in_seconds(result):
    """As a back end with no cycle counter and no measured clock gives it."""
    latency = result["probes"][2]
    latency["series"][0]["metric"]["unit"] = "s"
    for each in latency["series"][0]["points"]:
        each.update({key: each[key] * 1e-9 for key in ("value", "low", "high")})
    del latency["marks"], result["device"]["sm_clock_hz"]
    return {**result, "findings": []}


def test_latency_in_nanoseconds_uses_the_runs_clock(plot):
    out = plot(made_up(), options="--latency ns --probe global.latency --probe hierarchy --probe shared.tile")
    assert {"Latency (ns)", "L1: 15", "L2: 125"} <= set(texts(out, "global.latency"))
    assert "300 ns" in texts(out, "hierarchy") and "Request (cycles)" in texts(out, "shared.tile")


def test_cycles_and_seconds_share_one_figure(plot):
    out = plot(made_up("One"), in_seconds(made_up("Two")), options="--probe global.latency")
    assert [each.name for each in out.glob("*.svg")] == ["global.latency.svg"]
    assert re.findall(r"^1024 (\S+)", (out / "global.latency.dat").read_text(), re.M) == ["15", "30"]


def test_seconds_become_cycles_only_with_a_clock(memstrata, plot, tmp_path):
    result = in_seconds(made_up())
    done = memstrata("plot", save(tmp_path / "a.json", result), "-o", "out", "--latency", "cycles")
    assert done.returncode == 2 and "run 1 has no measured clock" in done.stderr
    result["device"]["sm_clock_hz"] = 3e9
    out = plot(result, options="--latency cycles --probe global.latency")
    assert "\n1024 90 " in (out / "global.latency.dat").read_text()


@pytest.mark.parametrize("choice", ["4", "width=4", "Width 4 B"])
def test_series_are_chosen_and_other_probes_stay_whole(plot, choice):
    out = plot(made_up(), options="--probe shared.conflicts --probe transfer --series 16", more=["--series", choice])
    assert [text for text in texts(out, "shared.conflicts") if "width" in text][:2] == ["width 4 B", "width 16 B"]
    assert {"pinned", "pageable"} <= set(texts(out, "transfer.copy"))


def test_a_mark_goes_with_its_series(plot):
    result = made_up()
    result["probes"][3]["marks"] = [{"label": f"{access} edge", "x": 4096, "params": {"access": access}}
                                    for access in ("read", "write")]
    shown = texts(plot(result, options="--probe global.bandwidth --series write"), "global.bandwidth")
    assert [text for text in shown if "edge" in text] == ["write edge: 4 KiB"]


@pytest.mark.parametrize("figure, options, lines", [
    ("global.latency", "--xrange 1M:16MiB --yrange 0:400", ["xrange [1.049e+06:1.678e+07]", "yrange [0:400]"]),
    ("global.bandwidth", "--yrange :9TB/s", ["yrange [0:9000]"]),
    ("transfer.copy-time", "--yrange 1us:1ms", ["yrange [1:1000]; set logscale y"]),
    ("shared.tile", "--xrange [0:8]", ["xrange [0:8]"]),
    ("roofline", "--xrange 0.1:10", ["xrange [0.1:10]"]),
])
def test_ranges(plot, figure, options, lines):
    script = (plot(made_up(), options=f"--probe {figure} {options}") / f"{figure}.gp").read_text()
    assert all(f"set {line}" in script for line in lines)


def test_a_range_spares_a_later_figure_that_only_the_second_run_has(plot):
    first = made_up()
    copies = probe_named(first, "transfer.copy")
    copies["series"] = [each for each in copies["series"] if each["metric"]["name"] == "bandwidth"]
    first["probes"].sort(key=lambda each: each is not copies)
    out = plot(first, made_up(), options="--probe transfer.copy --probe global.bandwidth --yrange :9TB/s")
    assert "set yrange [0:9000]" in (out / "transfer.copy.gp").read_text()
    assert "9000" not in (out / "transfer.copy-time.gp").read_text()


def test_names(plot):
    out = plot(made_up(), made_up(), options="--probe global.latency --name before --name after")
    assert {"before", "after"} <= set(texts(out, "global.latency"))


@pytest.mark.parametrize("options, message", [
    ("--point saxpy,0.17", "write NAME,FLOP_PER_BYTE,GFLOPS"),
    ("--point saxpy,0,17,520", "more than two numbers"),
    ("--point ,1,2", "the name is empty"),
    ("--point a,0,2", "FLOP_PER_BYTE must be a number"),
    ("--point a,1,nan", "GFLOPS must be a number"),
    ("--point a,1,2T", "with no unit, and not '2T'"),
    ("--point a,1,2 " * 33, "at most 32"),
    ("--point a,1,2 --probe shared", "add --probe roofline"),
    ("--series pined --probe transfer", "the choices are memory=pageable, memory=pinned"),
    ("--name a --name b", "one --name for each file"),
    ("--xrange 1:2", "choose one with --probe"),
    ("--probe global.latency --xrange 1-2", "has no colon"),
    ("--probe global.latency --yrange 0,5:2", "'0,5' is not a number"),
    ("--probe global.latency --yrange 500:100", "must rise"),
    ("--probe global.latency --xrange 1:64", "run from 1 KiB to 512 MiB"),
    ("--probe global.latency --yrange 0:1ms", "does not suit the axis 'Latency (cycles)'"),
    ("--probe shared.tile --yrange 0:1", "takes no --yrange"),
    ("--probe hierarchy --xrange 0:1", "no axis"),
    ("--probe roofline --xrange 0:10", "must start above 0"),
])
def test_bad_values_are_refused_with_the_cause(memstrata, tmp_path, options, message):
    done = memstrata("plot", save(tmp_path / "run.json", made_up()), "-o", "out", *options.split())
    assert done.returncode == 2 and message in done.stderr
    assert not (tmp_path / "out").exists()
