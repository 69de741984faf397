"""Results for the tests of the gates, and ways to change them. `healthy` is made up, and no GPU gave
its numbers; `real_run` is a recorded one."""

import fnmatch
import functools
import json
from pathlib import Path
from typing import Any

from drawn_runs import REFERENCE, Json, finding, made_up

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"


def tolerances(name: str) -> tuple[float | None, float | None]:
    level = name.split(".")[0]
    if level in ("pageable", "staged", "tlb", "sm"):
        return None, None
    if level == "pinned":
        return 0.3, 0.3
    return (0.015, 0.035) if name.endswith("latency") else (0.01, 0.025)


def healthy(card: int = 0, model: str = "Made-up GPU") -> Json:
    result = made_up(model)
    result["host"] = {"name": f"node{card}"}
    result["device"] |= {
        "uuid": f"GPU-{card:04}", "ecc": True, "link_generation": 5, "link_generation_max": 5,
        "link_width": 16, "link_width_max": 16, "throttle_reasons": [], "ecc_corrected_new": 0,
        "ecc_uncorrected_new": 0}
    result["findings"].append(finding("sm.slowest", 1.07, "ratio", "global.per_sm"))
    for found in result["findings"]:
        found["tolerance"], found["tolerance_other_card"] = tolerances(found["id"])
        if found["value"]:
            widen(result, found["id"], 0.001)
    return result


@functools.cache
def without_curves(path: Path) -> str:
    result = json.loads(path.read_bytes())
    for probe in result["probes"]:
        probe.update(series=[], method="", reading="")
    return json.dumps(result)


def real_run(card: str = "h100", night: int = 1) -> Json:
    """The model's reference run, less its curves, as if it were made again on that night."""
    result: Json = json.loads(without_curves(REFERENCE / f"{card}.json"))
    result["run"]["seed"] = night
    return result


def released_run(version: str, card: str = "h100") -> Json:
    """A run that a release recorded, less its curves. Only tests of released files need one."""
    result: Json = json.loads(without_curves(FIXTURES / f"released/{version}/{card}.json"))
    return result


def scale_all(result: Json, pattern: str, factor: float) -> Json:
    """Scales each finding whose id fits the glob."""
    for found in result["findings"]:
        if found["value"] and fnmatch.fnmatch(found["id"], pattern):
            scale(result, found["id"], factor)
    return result


def move_clock(result: Json, factor: float, l2_follows: bool = False) -> Json:
    """The same card at another SM clock: rates within an SM follow, and DRAM keeps its time."""
    result["device"]["sm_clock_hz"] *= factor
    rates_in_an_sm = [found["id"] for found in result["findings"]
                      if found["clock"] == "sm" and found["unit"].endswith("/s")]
    for name in (*rates_in_an_sm, "dsmem.read_bandwidth", "dram.latency",
                 "l2.*_bandwidth" if l2_follows else "l2.latency"):
        scale_all(result, name, factor)
    return result


def named(result: Json, name: str) -> Json:
    """The finding with that id."""
    found: Json = next(item for item in result["findings"] if item["id"] == name)
    return found


def probe_named(result: Json, name: str) -> Json:
    found: Json = next(item for item in result["probes"] if item["name"] == name)
    return found


def scale(result: Json, name: str, factor: float) -> Json:
    found = named(result, name)
    for key in ("value", "low", "high"):
        found[key] *= factor
    return result


def widen(result: Json, name: str, half_width: float) -> Json:
    found = named(result, name)
    found["low"], found["high"] = (found["value"] * (1 + side * half_width) for side in (-1, 1))
    return result


def drop(result: Json, name: str) -> Json:
    result["findings"].remove(named(result, name))
    return result


def save_all(folder: Path, results: list[Json]) -> list[Path]:
    paths = [folder / f"run{index}.json" for index in range(len(results))]
    for path, result in zip(paths, results):
        path.write_text(json.dumps(result), encoding="utf-8")
    return paths


def cases(process: Any) -> dict[str, Json]:
    """The cases of a verdict that was printed as JSON, by name."""
    return {case["name"]: case for case in json.loads(process.stdout)["cases"]}


def not_passed(process: Any) -> list[str]:
    return [name for name, case in cases(process).items()
            if case["outcome"] in ("failed", "undecided")]
