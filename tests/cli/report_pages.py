"""Makes and reads the pages of `memstrata report`."""

import base64
import html
import re
from pathlib import Path
from typing import Any, Callable, Iterable

import pytest
from drawn_runs import Json, save, svg_texts


@pytest.fixture
def report(memstrata: Any, tmp_path: Path) -> Callable[..., str]:
    def run(*results: Json, options: Iterable[str] = ()) -> str:
        files = [save(tmp_path / f"run{i}.json", result) for i, result in enumerate(results)]
        done = memstrata("report", *files, "-o", "deep/out", *options)
        assert (done.returncode, done.stdout, done.stderr) == (0, "deep/out/index.html\n", "")
        return (tmp_path / "deep/out/index.html").read_text(encoding="utf-8")

    return run


def figures(page: str) -> list[list[str]]:
    """The texts in each picture."""
    encoded = re.findall(r'<img [^>]*src="data:image/svg\+xml;base64,([^"]*)"', page)
    return [svg_texts(base64.b64decode(each, validate=True)) for each in encoded]


def prose(page: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def unfolded(page: str) -> str:
    """The page without what its closed folds hide."""
    return re.sub(r"(?s)<details(?! [^>]*open)[^>]*>(<summary>.*?</summary>).*?</details>", r"\1",
                  page)


def first_screen(page: str) -> str:
    """The words that stand open before the first heading of a section."""
    return prose(unfolded(page[page.index("<main"):page.index("<h2")]))
