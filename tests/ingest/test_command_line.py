import json

from click.testing import CliRunner

from tests.ingest.support import table
from tests.support import run
from trustgraph.cli import main


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_import_says_which_column_was_read_as_what():
    path = table("ann,p1,bird,4,x", header="User ID,Object,Woord,Review,Notes")
    flags = ["--column", "tag=Woord", "--accept", "4", "--accept", "5", "--dry-run"]
    result = invoke("import", path, *flags)
    lines = [line.split() for line in result.stdout.splitlines()]
    assert ["annotator", "from", "'User", "ID'"] in lines
    assert ["tag", "from", "'Woord'"] in lines
    assert ["unused", "'Notes'"] in lines
    assert "nothing was written" in result.stderr
    assert "no store" in invoke("imports").stderr


def test_a_table_may_come_from_standard_input():
    result = run("import", "-", "--format", "json", input="user;item;tag\nann;p1;bird\n")
    [file] = json.loads(result.stdout)["files"]
    assert (file["name"], file["annotations"]) == ("standard input", 1)


def test_a_missing_file_is_one_message():
    result = invoke("import", "absent.csv")
    assert result.exit_code == 1
    assert result.stderr == "Error: Cannot read absent.csv: No such file or directory.\n"


def test_imports_are_listed_and_withdrawn_and_a_person_is_erased():
    invoke("import", table("ann,p1,bird,", "bob,p1,owl,"), table("cy,p1,car,", name="more.csv"))
    listed = json.loads(invoke("imports", "--format", "json").stdout)
    assert "more.csv" in invoke("withdraw", listed[1]["id"]).stderr
    assert "Erased ann, with 1 annotation" in invoke("erase", "ann").stderr
    assert json.loads(invoke("status", "--format", "json").stdout)["annotations"] == 1
