"""The manual's examples run, and its links and its command reference are current."""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs.commands import page
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-e", "-c"], "python": [sys.executable, "-c"]}


def examples(path):
    return re.findall(r"^```(sh|python)\n(.*?)^```$", path.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("path", [path for path in PAGES if examples(path)], ids=lambda p: p.name)
def test_examples_run(path, tmp_path):
    """Each page in a fresh folder. A page's Python blocks continue one another."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    blocks = examples(path)
    python = [code for language, code in blocks if language == "python"]
    for language, code in blocks:
        if language == "python":
            if code is not python[-1]:
                continue
            code = "\n".join(python)
        result = subprocess.run(
            [*RUNNERS[language], code],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, f"{code}\n{result.stderr}"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text())
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [path.name for path in PAGES[1:] if f"docs/{path.name}" not in readme] == []


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text() == page(), "run `make docs`"


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(ROOT.glob("trustgraph/**/*.py")) if ">>> " in path.read_text()],
    ids=lambda path: path.name,
)
def test_docstring_examples(path):
    module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    assert doctest.testmod(importlib.import_module(module)).failed == 0
