"""What tests in every folder need."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from trustgraph.evidence import RawEvidence, apply_rules
from trustgraph.evidence.model import ANNOTATIONS, REVIEWS, conform

ROOT = Path(__file__).parent.parent


def shared(path):
    """A file of the real data sets, which are not part of the project."""
    found = ROOT.parent / "shared" / "data" / path
    if not found.exists():
        pytest.skip(f"the real data set {path} is not beside the checkout")
    return found


def require(found, what):
    """Skip without a system program or file; in CI, fail."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed")
    return found


def program(name):
    beside_python = str(Path(sys.executable).parent)
    return require(shutil.which(name, path=beside_python) or shutil.which(name), name)


def command(*arguments):
    return [sys.executable, "-m", "trustgraph", *map(str, arguments)]


def run(*arguments, check=True, **options):
    """The command line in a process of its own."""
    result = subprocess.run(command(*arguments), capture_output=True, text=True, **options)
    assert not check or result.returncode == 0, result.stderr
    return result


def evidence_of(annotations, reviews=()):
    """Evidence from rows as dictionaries. Ids default to a0, a1, ... and r0, r1, ..."""

    def frame(rows, prefix, schema):
        rows = [{"id": f"{prefix}{index}", **row} for index, row in enumerate(rows)]
        return conform(pl.DataFrame(rows, schema), schema)

    return apply_rules(
        RawEvidence(frame(annotations, "a", ANNOTATIONS), frame(reviews, "r", REVIEWS))
    )
