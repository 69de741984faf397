"""A CUDA run beside an OpenCL run: each memory has one name, and each name one memory."""

import csv
import json
import re

import pytest
from drawn_runs import made_up
from gate_runs import FIXTURES, named, probe_named
from opencl_runs import RELEASED_OPENCL
from paper_tables import Table
from plotting import plot, texts  # noqa: F401
from report_pages import prose

CUDA = FIXTURES / "released/0.2.0/h100.json"
either_order = pytest.mark.parametrize("files", [(CUDA, RELEASED_OPENCL), (RELEASED_OPENCL, CUDA)],
                                       ids=["CUDA first", "OpenCL first"])


def nanoseconds(path, name):
    result = json.loads(path.read_text())
    found = named(result, name)
    return 1e9 * found["value"] / (result["device"]["sm_clock_hz"] if found["unit"] == "cycles" else 1)


@either_order
def test_the_table_has_one_row_for_each_memory(memstrata, files):
    table = Table(memstrata("export", *files, "--format=markdown"))
    for level, name in {"Registers": "register", "Shared": "shared", "Local (in L1)": "local",
                        "Texture": "texture", "L2": "l2"}.items():
        first, second = (nanoseconds(path, f"{name}.latency") for path in files)
        cells = [float(cell) for cell in table.rows[level, "Latency (ns)"]]
        assert cells == pytest.approx([first, second, second / first], rel=0.05)
    assert not {"Private", "Local", "Private array", "Image"} & {level for level, _ in table.rows}
    assert [level for level, quantity in table.rows if "L2" in level and "Latency" in quantity] == ["L2"]
    far = nanoseconds(CUDA, "l2.far_latency")
    assert f"H100: L2 latency is that of the near side (far: {far:.0f} ns)." in table.text
    assert "CUDA's names" in table.text


def test_the_far_side_can_still_be_asked_for(memstrata):
    table = Table(memstrata("export", CUDA, RELEASED_OPENCL, "--format=markdown", "--only=l2.far_latency"))
    assert [cells[0] for cells in table.rows.values()] == [f"{nanoseconds(CUDA, 'l2.far_latency'):.0f}"]


def test_runs_of_one_back_end_keep_their_names_and_sides(memstrata):
    opencl, cuda = (Table(memstrata("export", path, path, "--format=markdown")) for path in (RELEASED_OPENCL, CUDA))
    assert {"Private", "Local", "Private array", "Image"} <= {level for level, _ in opencl.rows}
    assert {("L2, near", "Latency (cycles)"), ("L2, far", "Latency (cycles)")} <= set(cuda.rows)
    assert "CUDA's names" not in opencl.text + cuda.text and "near side" not in cuda.text


@either_order
def test_csv_gives_a_memory_one_title(memstrata, files):
    rows = list(csv.DictReader(memstrata("export", *files, "--format=csv", "--findings").stdout.splitlines()))
    assert [row["title"] for row in rows if row["id"] == "shared.latency"] == ["Shared memory latency"] * 2
    assert {row["id"].split(".")[0] for row in rows if "local" in row["title"].lower()} == {"local"}


@either_order
def test_the_diagram_and_the_roofline_have_each_memory_once(memstrata, tmp_path, files):
    folder = tmp_path / "out"
    assert memstrata("plot", *files, "-o", folder, "--probe=hierarchy", "--probe=roofline").returncode == 0
    diagram, roofline = texts(folder, "hierarchy"), texts(folder, "roofline")
    assert [diagram.count(name) for name in ("Registers", "Shared", "Local (in L1)", "Texture")] == [1] * 4
    assert not {"Private", "Local", "Private array", "Image"} & set(diagram)
    assert sum(text.startswith("near: ") for text in diagram) == 2  # L2's latency and its size
    assert any(re.fullmatch(r"Shared [\d.]+ / [\d.]+ GB/s", text) for text in roofline)
    # The H100's shared memory and L1 have one bandwidth, so one label has to follow the other.
    starts = re.search(r"array along\[\d+\] = \[(.*)\]", (folder / "roofline.gp").read_text())[1]
    assert sum(float(start) > 5 for start in starts.split(",")) >= 1


@either_order
def test_the_report_has_one_section_and_one_unit_for_a_memory(memstrata, tmp_path, files):
    assert memstrata("report", *files, "-o", "out").returncode == 0
    page = (tmp_path / "out/index.html").read_text()
    sections = re.findall(r"<h2[^>]*>(.*?)</h2>", page)
    assert [sections.count(name) for name in ("Shared memory", "Local memory", "Texture memory")] == [1] * 3
    assert not re.search("Private|Images", prose(page))
    assert re.search(r"Shared memory latency [\d.]+ ns [\d.]+ ns [\d.]+×", prose(page))


@pytest.mark.parametrize("step", [1, -1])
def test_an_overlay_labels_a_split_l2_with_a_whole_one_and_every_runs_levels(plot, step):
    split, whole = made_up("Split"), made_up("Whole", speed=1.25)
    probe_named(split, "global.latency")["marks"][1]["label"] = "L2 near"
    probe_named(whole, "global.latency")["marks"].append({"label": "L3", "x": 2**25, "y": 400})
    drawn = " ".join(texts(plot(*[split, whole][::step], options="--probe global.latency --size wide"),
                           "global.latency")).replace(":", "")
    assert "L2 {} / {}".format(*[250, 200][::step]) in drawn and "near" not in drawn
    assert "L3 {} / {}".format(*["-", 400][::step]) in drawn


def test_a_mark_of_another_series_is_no_part_of_a_level(plot):
    both, reads = made_up("Both"), made_up("Reads")
    read = {"label": "L2", "x": 2**21, "y": 7e12, "params": {"op": "read"}}
    probe_named(reads, "global.bandwidth")["marks"] = [read]
    probe_named(both, "global.bandwidth")["marks"] = [
        read, {"label": "L2 write", "x": 2**23, "y": 4e12, "params": {"op": "write"}}]
    drawn = " ".join(texts(plot(both, reads, options="--probe global.bandwidth --size wide"), "global.bandwidth"))
    assert "L2 write 4000 / -" in drawn.replace(":", "")
