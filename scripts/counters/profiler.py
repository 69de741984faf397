"""Runs points of memstrata under Nsight Compute, many in each process, since ncu starts slowly."""

import csv
import json
import os
import subprocess
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
# The kernel that memstrata launches at the end of each profiled sample.
END_OF_SAMPLE = "watch_kernel"
SUFFIXES = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


@dataclass
class Request:
    probe: str
    settings: str
    metrics: frozenset[str]
    # To count much at once, ncu runs a kernel again and again, and so empties the caches before it.
    keeps_caches: bool = False
    point: Json = field(default_factory=dict)
    counts: dict[str, float] = field(default_factory=dict)


def find_point(result: Json, name: str, settings: str = "") -> Json:
    """As for a finding, what the settings leave open is the first series and its last point."""
    probe = next(each for each in result["probes"] if each["name"] == name)
    wanted = dict(setting.split("=") for setting in settings.split())
    for series in probe["series"]:
        if all(wanted.get(key, str(value)) == str(value) for key, value in series["params"].items()):
            x = wanted.get(probe["x"]["name"])
            labels = probe["x"].get("labels", [])
            points: list[Json] = [point for point in series["points"] if x is None or point["x"] == (
                labels.index(x) if labels else int(x.rstrip("KMG")) * SUFFIXES.get(x[-1], 1))]
            if points and points[-1]["value"] is not None:
                return points[-1]
    raise RuntimeError(f"{name} {settings} was not measured: {probe.get('reason')}")


def batches(requests: list[Request], listed: list[Json]) -> list[list[Request]]:
    """No probe of a batch is needed by another, since its settings would starve that one."""
    needs = {probe["name"]: probe.get("needs") for probe in listed}

    def chain(name: str | None) -> set[str]:
        return {name, *chain(needs[name])} if name else set()

    def fit(one: Request, other: Request) -> bool:
        return (one.probe not in chain(other.probe) and other.probe not in chain(one.probe)
                and (one.metrics == other.metrics or not (one.keeps_caches or other.keeps_caches)))

    made: list[list[Request]] = []
    for request in requests:
        batch = next((each for each in made if all(fit(request, other) for other in each)), None)
        if batch:
            batch.append(request)
        else:
            made.append([request])
    return made


def profile(memstrata: str, batch: list[Request], result_path: str) -> None:
    """Gives each request its point, and the counters of its sample's last launch."""
    probes = [request.probe for request in batch]
    metrics = {metric for request in batch for metric in request.metrics}
    command = ["ncu", "--clock-control", "none", "--cache-control", "none", "--profile-from-start", "off",
               "--csv", "--page", "raw", "--print-units", "base", "--target-processes", "all",
               "--kernel-name", "regex:^(?!delay_kernel|fill_kernel)", "--metrics", ",".join(metrics),
               memstrata, "run", *probes, "--quiet", "--output", result_path,
               *(f"--set={request.probe}.{setting}" for request in batch for setting in request.settings.split())]
    run = subprocess.run(command, capture_output=True, text=True, check=False,
                         env={**os.environ, "MEMSTRATA_PROFILE": " ".join(probes)})
    launches = [row for row in csv.DictReader(line for line in run.stdout.splitlines() if line.startswith('"'))
                if row["ID"]]
    if not launches:
        raise RuntimeError(f"ncu gave no counters:\n{run.stdout[-1000:]}{run.stderr}")
    samples = [launches[i - 1] for i, row in enumerate(launches) if END_OF_SAMPLE in row["Kernel Name"]]
    with open(result_path, encoding="utf-8") as file:
        result = json.load(file)
    for request in batch:
        request.point = find_point(result, request.probe)
        launch = samples[int(request.point["facts"]["profile"])]
        request.counts = {metric: float(launch[metric].replace(",", "")) for metric in request.metrics}
