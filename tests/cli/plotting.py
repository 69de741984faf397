"""The fixture that the tests of plot share."""

import pytest
from drawn_runs import save, svg_texts


@pytest.fixture
def plot(memstrata, tmp_path):
    def run(*results, options="", more=()):
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata("plot", *files, "-o", "out", *options.split(), *more)
        if "no working tikz terminal" in done.stderr:
            pytest.skip("this gnuplot has no TikZ terminal")
        assert (done.returncode, done.stderr) == (0, "")
        return tmp_path / "out"

    return run


def texts(folder, name):
    return svg_texts((folder / f"{name}.svg").read_bytes())
