"""Whatever people type comes out as they typed it."""

import csv
import json
import tempfile
from pathlib import Path

import openpyxl
import polars as pl
import rdflib
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from tests.ingest.support import evidence_in, scored, table
from trustgraph import TrustStore

AWKWARD = [
    '=HYPERLINK("x")',
    "<script>",
    '"} DROP ALL #',
    "a\r\nb",
    "\\u0041",
    "..",
    "100%25",
    "a\tb",
]
AWKWARD += [
    "http://example.org/a b",
    "http://example.org/é",
    "<x:y>",
    "_:b0",
    "_x0041_",
    "a\u2028b",
    "+1",
]
# XML, and so xlsx, has no way to write most control characters.
CHARACTERS = st.characters(exclude_categories=("Cs", "Cc"), exclude_characters="\ufffe\uffff")
TEXT = (st.sampled_from(AWKWARD) | st.text(CHARACTERS, max_size=12)).map(str.strip).filter(bool)
ROWS = st.lists(
    st.tuples(TEXT, TEXT, TEXT, TEXT), min_size=10, max_size=20, unique_by=lambda row: row[0]
)
COLUMNS = ["id", "annotator", "target", "tag"]


@settings(
    max_examples=4, phases=[Phase.explicit, Phase.generate], suppress_health_check=list(HealthCheck)
)
@example([(f"a{n}", text, text, text) for n, text in enumerate(AWKWARD)])
@example([(text, "ann", "p1", text) for text in AWKWARD])
@given(ROWS)
def test_any_text_survives_import_scoring_and_every_export(rows):
    # A row whose target is another row's IRI would be about that tag, not about an artefact.
    iris = {row[0] for row in rows if ":" in row[0]}
    rows = [row for row in rows if row[2] not in iris]
    folder = Path(tempfile.mkdtemp(dir="."))
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*COLUMNS, "verdict"], *([*row, "accept"] for row in rows)])
    store = TrustStore(folder / "store")
    store.import_files(folder / "in.csv")
    store.score(method="reputation")

    def exported(extension):
        store.export(folder / f"out.{extension}", include_personal=True)
        return folder / f"out.{extension}"

    with exported("csv").open(newline="", encoding="utf-8") as file:
        assert sorted(tuple(row[:4]) for row in list(csv.reader(file))[1:]) == sorted(rows)
    assert sorted(pl.read_parquet(exported("parquet"))[COLUMNS].rows()) == sorted(rows)
    for extension in ("xlsx", "ttl", "nt", "nq", "trig", "jsonld", "rdf", "json"):
        evidence = evidence_in(exported(extension))
        found = evidence.annotations.select(pl.coalesce("parent", "id").alias("id"), *COLUMNS[1:])
        assert set(rows) <= set(found.rows()), extension
        assert evidence.counts.annotations == len(rows), extension


def test_control_characters_survive_the_formats_that_can_hold_them(store):
    tag = "a\x00\x01\x1b\x7f\x85b"
    assert scored(store, table(f"ann,p1,{tag},"))["tag"].to_list() == [tag]
    store.export("out.nt")
    assert rdflib.Literal(tag) in set(rdflib.Graph().parse("out.nt").objects())


def test_tags_that_look_like_code_stay_text_in_workbooks_pages_and_queries(store):
    tags = AWKWARD[:3]
    pl.DataFrame({"annotator": "ann", "target": tags, "tag": tags, "verdict": "yes"}).write_csv(
        "in.csv"
    )
    scored(store, "in.csv")
    store.export("out.xlsx")
    cells = [row[3] for row in openpyxl.load_workbook("out.xlsx").active.iter_rows(min_row=2)]
    assert sorted((cell.value, cell.data_type) for cell in cells) == sorted(
        (tag, "s") for tag in tags
    )
    store.export("page.json")
    bodies = [item["body"] for item in json.loads(Path("page.json").read_text())["items"]]
    assert sorted((body["value"], body["format"]) for body in bodies) == sorted(
        (tag, "text/plain") for tag in tags
    )
    for tag in tags:
        assert store.query("trusted-tags", artefact=tag)["tag"].to_list() == [tag]
