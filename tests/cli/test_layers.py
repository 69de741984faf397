"""Data flows one way, so each folder includes only what lies below it."""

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


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_includes_point_downwards(root, folder):
    for path in sources(root, folder):
        for header in re.findall(r'#\s*include\s*"(.*)"', path.read_text()):
            assert header.split("/")[0] in MAY_INCLUDE[folder], path
            assert ".." not in header, path


@pytest.mark.parametrize("folder", ["reports", "plots", "harness", "bench"])
def test_only_cuda_folders_include_cuda(root, folder):
    for path in sources(root, folder):
        if path.parent.name != "cuda":
            assert not re.search(r'#\s*include\s*(<(cuda|cub/|nvml)|".*\.cuh")', path.read_text()), path


def test_lower_layers_name_no_probe(root, memstrata):
    probes = json.loads(memstrata("list", "--json").stdout)
    findings = {finding["id"] for probe in probes for finding in probe["findings"]}
    names = {probe["name"] for probe in probes} - findings
    for folder in ["kernels", "reports", "plots", "harness"]:
        for path in sources(root, folder):
            assert not names & set(re.findall(r'"([\w.]+)"', path.read_text())), path


def test_probes_neither_print_nor_exit(root):
    for path in sources(root, "bench"):
        if "cli" not in path.relative_to(root).parts:
            assert not re.search(r"\b(f?printf|f?puts|exit)\(", path.read_text()), path
