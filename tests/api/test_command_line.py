import csv
import json
import re
import subprocess
import sys

import pytest

from tests.support import run
from trustgraph.cli import main


def test_the_main_job(tmp_path):
    (tmp_path / "tags.csv").write_text(
        "annotator,target,tag,verdict\nann,p1,bird,accept\nann,p2,x,\n"
    )
    run("import", "tags.csv", cwd=tmp_path)
    assert "accepted" in run("score", "--method", "reputation", cwd=tmp_path).stdout
    status = json.loads(run("status", "--format", "json", cwd=tmp_path).stdout)
    counts = [
        status[name] for name in ("annotations", "reviews", "annotators", "targets", "scored")
    ]
    assert counts == [2, 1, 1, 2, 2]
    answer = run("query", "reputations", "annotator=ann", "--format", "csv", cwd=tmp_path).stdout
    assert float(next(csv.DictReader(answer.splitlines()))["trust"]) == pytest.approx(2 / 3)
    run("export", "out.nt", cwd=tmp_path)
    assert json.loads(run("validate", "out.nt", "--format", "json", cwd=tmp_path).stdout)[
        "conforms"
    ]

    lines = (tmp_path / "out.nt").read_text().splitlines(keepends=True)
    (tmp_path / "out.nt").write_text("".join(line for line in lines if '#belief> "' not in line))
    failed = run("validate", "out.nt", check=False, cwd=tmp_path)
    assert failed.returncode == 1
    assert "needs one belief" in failed.stderr


def test_a_failure_is_one_message(tmp_path):
    failed = run("score", check=False, cwd=tmp_path)
    assert (failed.returncode, failed.stdout, len(failed.stderr.splitlines())) == (1, "", 1)
    assert "trustgraph import" in failed.stderr


def test_tags_cannot_restyle_the_terminal(store, load):
    load("annotator,target,tag\nann,p1,[bold]a\x1b[2Jb\n")
    store.score()
    assert "[bold]a [2Jb" in run("queue", "--store", store.location).stdout


def test_help_loads_nothing_heavy():
    code = "import sys, trustgraph.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "click" in loaded.split()
    assert not {"polars", "numpy", "pyoxigraph", "rich", "fastapi"} & set(loaded.split())


def test_help_lists_every_command():
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", run("--help").stdout, re.MULTILINE)
    assert sorted(listed) == sorted(main.commands)
