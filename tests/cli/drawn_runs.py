"""Made-up results for the tests of show, report, plot and export. No GPU gave these numbers.
Their findings' traits and their probes' sections are those of a recorded run."""

import copy
import json
import math
import random
from pathlib import Path
from typing import Any, Callable, Iterable
from xml.etree import ElementTree

Json = dict[str, Any]
KIB, MIB = 1 << 10, 1 << 20
REFERENCE = Path(__file__).resolve().parents[2] / "reports/reference"

_recorded = json.loads((REFERENCE / "h100.json").read_bytes())
SECTIONS = {each["name"].split(".")[0]: {"section": each["section"]} for each in _recorded["probes"]}
TRAITS = {each["id"]: {key: each[key] for key in ("level", "role", "clock", "bracket", "health")
                       if key in each} for each in _recorded["findings"]}


def series(name: str, unit: str, xs: Iterable[float], curve: Callable[[float], float],
           **more: Any) -> Json:
    points = [{"x": x, "value": curve(x), "low": curve(x) * 0.98, "high": curve(x) * 1.02,
               "samples": 9} for x in xs]
    better = "higher" if "/" in unit else "lower"
    return {"metric": {"name": name, "unit": unit, "better": better}, "points": points, **more}


def probe(name: str, x: Json, curves: list[Json], **more: Any) -> Json:
    return {"name": name, "version": 1, "status": "ok", "summary": f"Title of {name}",
            "method": f"Method of {name}.", "reading": f"Reading of {name}.", "x": x,
            "series": curves, **SECTIONS.get(name.split(".")[0], {}), **more}


def finding(name: str, value: float | None, unit: str, source_probe: str = "global.latency",
            **more: Any) -> Json:
    """A caller that gives a `clock` gives all of the traits."""
    interval = {"low": value * 0.99, "high": value * 1.01} if value else {}
    traits = {} if "clock" in more else copy.deepcopy(TRAITS.get(name, {"clock": "chip"}))
    return {"id": name, "probe": source_probe, "title": f"Title of {name}", "value": value,
            "unit": unit, "better": "higher" if "/" in unit else "lower", "samples": 9,
            **interval, **traits, **more}


def probes(speed: float) -> list[Json]:
    sizes = [round(KIB * 2 ** (step / 2)) for step in range(39)]
    size_axis = {"name": "working set", "unit": "B", "scale": "log"}
    noise = random.Random(1)
    per_sm = [250 + 20 * (sm // 10 % 2) + noise.random() * 8 for sm in range(100)]

    def steps(*levels: float) -> Callable[[float], float]:
        return lambda x: levels[(x > 128 * KIB) + (x > 16 * MIB)]

    copies = [series(metric, unit, [4**i for i in range(1, 15)],
                     lambda x, r=rate * speed, u=unit: (8e-6 + x / r) if u == "s"
                     else x / (8e-6 + x / r), params={"memory": memory})
              for memory, rate in (("pageable", 9e9), ("pinned", 48e9))
              for metric, unit in (("bandwidth", "B/s"), ("time", "s"))]
    return [
        probe("shared.conflicts", {"name": "stride", "unit": "elements"},
              [series("request", "cycles", [*range(34), 64],
                      lambda x, w=width: min(32, math.gcd(int(x), 32) * w / 4) if x else 1,
                      params={"width": width}) for width in (4, 8, 16)],
              figure="map", param_units={"width": "B"}),
        probe("shared.tile", {"name": "layout", "unit": "", "scale": "category",
                              "labels": ["plain", "padded", "swizzled"]},
              [series("request", "cycles", range(3), lambda x, w=width: w / 4 if x else 32,
                      params={"width": width}) for width in (4, 8)],
              figure="bars", param_units={"width": "B"}),
        probe("global.latency", size_axis,
              [series("latency", "cycles", sizes, steps(30, 250 / speed, 600 / speed))],
              marks=[{"label": "L1", "x": 8 * KIB, "y": 30},
                     {"label": "L2", "x": 2 * MIB, "y": 250 / speed},
                     {"label": "L1 edge", "x": 128 * KIB}]),
        probe("global.bandwidth", size_axis,
              [series("bandwidth", "B/s", sizes, steps(top, 7e12 * speed, 2e12 * speed),
                      params={"access": access}, limit=2.2e12 * speed)
               for access, top in (("read", 25e12), ("write", 7e12))]),
        probe("global.per_sm", {"name": "SM", "unit": "count"},
              [series("latency", "cycles", range(100), lambda x: per_sm[int(x)] / speed)],
              figure="scatter"),
        probe("transfer.copy", {"name": "size", "unit": "B", "scale": "log"}, copies),
        probe("texture.absent", size_axis, [], status="skipped", reason="needs a newer card"),
    ]


def tradeoff(speed: float = 1.0) -> Json:
    """Past its knee, the latency keeps rising while the bandwidth falls back."""
    warps = [0, 1, 2, 4, 8]
    cycles = dict(zip(warps, (600, 650, 900, 1800, 3600)))
    rates = dict(zip(warps, (0, 1e12, 1.8e12, 2e12, 1.9e12)))
    curves = [series("latency", "cycles", warps, lambda x: cycles[int(x)]),
              series("bandwidth", "B/s", warps, lambda x: rates[int(x)] * speed, limit=2.2e12 * speed)]
    return probe("loaded", {"name": "warps", "unit": "count"}, curves, figure="tradeoff",
                 marks=[{"label": "knee", "x": 1.8e12 * speed, "y": 900}])


def findings(speed: float) -> list[Json]:
    found = [finding(f"{level}.latency", cycles, "cycles") for level, cycles in (
        ("register", 4), ("shared", 20), ("dsmem", 180), ("local", 33), ("constant", 25),
        ("texture", 80), ("l1", 30), ("l2", 250 / speed), ("dram", 600 / speed))]
    found += [finding(name, size, "B", source="inferred") for name, size in (
        ("l1.capacity", 128 * KIB), ("l2.near_capacity", 16 * MIB), ("l2.capacity", 32 * MIB))]
    found += [finding(f"dram.{kind}_bandwidth", 2e12 * speed, "B/s", "global.bandwidth",
                      limit=2.5e12 * speed) for kind in ("read", "write", "copy", "triad")]
    found += [finding(f"{memory}.{way}_bandwidth", rate * speed, "B/s", "transfer.copy", limit=64e9)
              for memory, rate in (("pinned", 48e9), ("staged", 40e9), ("pageable", 9e9))
              for way in ("h2d", "d2h")]
    return found + [
        finding("l2.far_latency", 480, "cycles"),
        finding("dram.capacity", 40 << 30, "B", source="reported"),
        finding("l1.read_bandwidth", 25e12, "B/s", limit=25.6e12, limit_nominal=True),
        finding("shared.padding_gain", 32, "ratio", "shared.tile",
                advice="Padding a tile makes its column read {} faster."),
        finding("tlb.reach", None, "B", reason="no step up to 8 GiB"),
    ]


def made_up(name: str = "Made-up GPU", speed: float = 1.0) -> Json:
    return {
        "schema": 1,
        "tool": {"version": "0.0.1", "commit": "abc123", "nvcc": "12.0"},
        "run": {"started": "2020-02-03T04:05:06Z", "seconds": 9, "preset": "default", "seed": 77,
                "complete": True, "warnings": []},
        "device": {"name": name, "sm_count": 100, "sm_clock_hz": 2e9, "driver": "500.1"},
        "probes": probes(speed),
        "findings": findings(speed),
    }


def with_ceilings(result: Json) -> Json:
    ceilings = [finding(f"{name.lower()}.rate", rate, "flop/s", title=f"{name}, fused", role="compute", clock="sm")
                for name, rate in (("FP32", 5e13), ("FP64", 8e11))]
    return {**result, "findings": result["findings"] + ceilings}


def save(path: Path, result: Json) -> Path:
    path.write_text(json.dumps(result), encoding="utf-8")
    return path


AWKWARD = ["it's \"q\"", "`touch x`", "a\nb", "$5 %s %n", "a_b^c@d", "<b>&#xZ;", "c:\\n\\", "显卡",
           "=1+1", "[x]{#~|", "'';''", "@data", "a]]>b"]


def with_text(text: str) -> Json:
    """A result in which everything that a user or a file can name is called `text`."""
    result = made_up(text)
    result["run"].update(label=text, warnings=[text], preset=text)
    curves = [series(text, text, (0, 1, 2), lambda x, k=k: k + x, params={text: word}, limit=9)
              for k, word in ((1, text), (2, "other"))]
    texts = {"summary": text, "method": text, "reading": text}
    category = {"name": text, "unit": text, "scale": "category", "labels": [text, "b", "c"]}
    result["probes"] = [
        probe("p.lines", {"name": text, "unit": text}, curves, **texts,
              marks=[{"label": text, "x": 1}]),
        probe("p.bars", category, curves, **texts),
        probe("p.map", category, curves, figure="map", **texts),
        probe(text, category, [], status="failed", reason=text),
    ]
    result["findings"].append(finding(text, 1, text, "p.lines", title=text, advice=text + " {}"))
    return result


def svg_texts(svg: str | bytes) -> list[str]:
    elements = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(element.itertext()).strip() for element in elements]


def assert_holds(new: Any, old: Any) -> None:
    """Each key and value of `old` is in `new` too."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for items in zip(new, old, strict=True):
            assert_holds(*items)
    else:
        assert new == old
