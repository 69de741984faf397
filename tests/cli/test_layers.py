"""Data flows one way, so each folder includes only what lies below it."""

import graphlib
import json
import re

import pytest

MAY_INCLUDE = {
    "kernels": {"kernels"},
    "reports": {"reports"},
    "plots": {"plots", "reports"},
    "harness": {"harness", "kernels", "reports"},
    "bench": {"bench", "harness", "kernels", "plots", "reports"},
}


def sources(root, folder):
    found = [path for path in (root / folder).rglob("*") if path.suffix in {".c", ".h", ".cu", ".cuh"}]
    assert found
    return found


def includes(path):
    return re.findall(r'#\s*include\s*"(.*)"', path.read_text())


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_includes_point_downwards(root, folder):
    for path in sources(root, folder):
        for header in includes(path):
            assert header.split("/")[0] in MAY_INCLUDE[folder], path
            assert ".." not in header, path


@pytest.mark.parametrize("part", [lambda path: path.parent, lambda path: path.with_suffix("")],
                         ids=["folders", "files"])
def test_nothing_includes_itself_in_a_circle(root, part):
    """A source and its header count as one file. A CycleError names the circle."""
    graph = graphlib.TopologicalSorter()
    for folder in MAY_INCLUDE:
        for path in sources(root, folder):
            graph.add(part(path), *{part(root / header) for header in includes(path)} - {part(path)})
    assert len(list(graph.static_order())) > len(MAY_INCLUDE)


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_only_cuda_folders_include_cuda(root, folder):
    for path in sources(root, folder):
        if path.parent not in [root / "kernels/cuda", root / "harness/backend/cuda"]:
            assert not re.search(r'#\s*include\s*(<(cuda|cub/|nvml)|".*/cuda/)', path.read_text()), path


def test_cuda_registers_every_launcher_that_is_declared(root):
    text = "".join(path.read_text() for path in sources(root, "kernels"))
    declared = set(re.findall(r"typedef void (\w+)_launcher\(struct gpu", text))
    declared -= {"copy_through_map", "kernel_pipe", "kernel_pipe_create"}  # only OpenCL has these
    assert declared and declared == set(re.findall(r"^CUDA_LAUNCHER\((\w+),", text, re.MULTILINE))


def test_lower_layers_name_no_probe_and_no_finding(root, memstrata):
    probes = json.loads(memstrata("list", "--json").stdout)
    names = {probe["name"] for probe in probes}
    names |= {finding["id"] for probe in probes for finding in probe["findings"]}
    for folder in ["kernels", "reports", "plots", "harness"]:
        # upgrade.c gives the findings of old files what new ones say of themselves.
        for path in set(sources(root, folder)) - {root / "reports/result/upgrade.c"}:
            assert not names & set(re.findall(r'"([\w.]+)"', path.read_text())), path


def test_probes_leave_the_architecture_and_the_untyped_state_alone(root):
    for path in sources(root, "bench"):
        assert not re.search(r"->architecture\b|trial->state\b", path.read_text()), path


def test_probes_neither_print_nor_exit(root):
    for path in sources(root, "bench"):
        if "cli" not in path.relative_to(root).parts:
            assert not re.search(r"\b(f?printf|f?puts|exit)\(", path.read_text()), path
