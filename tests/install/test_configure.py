"""What CMake decides before it builds."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

CUDA_12_4 = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
CUDA_13_0 = "75 80 86 87 88 89 90 100 110 103 120 121"


def cmake(*arguments):
    return subprocess.run(["cmake", *arguments], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("supported, processor, native", [
    (CUDA_12_4, "x86_64", [70, 80, 90]),
    (CUDA_12_4, "aarch64", [70, 72, 80, 87, 90]),
    (CUDA_13_0, "x86_64", [75, 80, 90, 100, 110, 120]),
    (CUDA_13_0, "aarch64", [75, 80, 87, 90, 100, 110, 120]),
])
def test_an_arm_build_has_native_code_for_jetsons(tmp_path, supported, processor, native):
    gpu_code = "\n".join(f"sm_{number}" for number in supported.split())
    (tmp_path / "script.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        include("{ROOT}/scripts/cmake/architectures.cmake")
        default_cuda_architectures(chosen "{gpu_code}" {processor})
        message("${{chosen}}")""")
    chosen = cmake("-P", tmp_path / "script.cmake").stderr.strip().split(";")
    assert chosen == [f"{number}-real" for number in native] + [f"{native[-1]}-virtual"]


def test_an_old_jansson_is_refused_and_a_newer_one_is_then_found(tmp_path):
    def configure(version):
        prefix = tmp_path / version
        for folder in ["include", "lib"]:
            (prefix / folder).mkdir(parents=True)
        (prefix / "include/jansson.h").write_text(f'#define JANSSON_VERSION  "{version}"\n')
        (prefix / "lib/libjansson.so").touch()
        return cmake("-S", ROOT, "-B", tmp_path / "build", "-DMEMSTRATA_CUDA=OFF",
                     f"-DCMAKE_PREFIX_PATH={prefix}")

    refused = configure("2.9")
    assert refused.returncode != 0
    assert "is too old: update it to 2.13" in " ".join(refused.stderr.split())
    assert configure("2.13.1").returncode == 0
    assert f"{tmp_path}/2.13.1/lib/libjansson.so" in (tmp_path / "build/CMakeCache.txt").read_text()
