"""Installed outside the checkout, the package has its ontologies, shapes, queries and pages."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT, program


def call(*arguments, **options):
    result = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def wheel(folder):
    """Built from the source distribution, so that this is checked as well."""
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_once_installed(source, tmp_path):
    site = tmp_path / "site"
    install = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation")
    call(*install, "--no-index", "--target", site, source(tmp_path))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    home = call(
        sys.executable, "-c", "import trustgraph.resources as r; print(r.SHAPES)", **options
    )
    assert home.startswith(str(site))
    assert "observations conform" in call(site / "bin" / "trustgraph", "demo", **options)
    assert list(site.glob("trustgraph/web/**/*.html"))
