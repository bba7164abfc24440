"""Input past a limit is refused, and input just within it is read."""

import gzip
import io
import json

import openpyxl
import pytest

from tests.ingest.support import assembled, evidence_in, said, table, triples_in, turtle, write
from trustgraph.errors import InputError
from trustgraph.ingest import limits

RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'


def test_a_cell_may_be_as_long_as_the_limit():
    longest = "é" * limits.FIELD_CHARACTERS
    assert said(evidence_in(table(f"ann,p1,{longest},")), "tag") == [longest]
    record = {"annotator": "ann", "target": "p1", "tag": longest + "x"}
    for path in (table(f"ann,p1,{longest}x,"), write("tags.jsonl", json.dumps(record))):
        with pytest.raises(InputError, match=r"row \d: a cell is longer than the limit"):
            assembled(path)


def test_too_many_columns():
    with pytest.raises(InputError, match="columns; the limit"):
        assembled(table("ann,p1,bird" + "," * limits.COLUMNS))


def test_a_workbook_with_a_stray_cell_in_its_far_corner():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "annotator", "stray"
    book.save(saved)
    with pytest.raises(InputError, match="XFD1048576"):
        assembled(write("tags.xlsx", saved.getvalue()))


NESTED = {
    "nodes.json": lambda n: '{"@id": "x:a", "p":' + '{"p":' * n + "1" + "}" * (n + 1),
    "arrays.json": lambda n: '{"@id": "x:a", "p":' + "[" * n + "1" + "]" * n + "}",
    "rows.jsonl": lambda n: (
        '{"annotator": 1, "target": 2, "tag": 3, "p":' + '{"p":' * n + "1" + "}" * (n + 1)
    ),
    "data.rdf": lambda n: RDF.format(
        "<rdf:Description><rdf:value>" * (n // 2) + "</rdf:value></rdf:Description>" * (n // 2)
    ),
}


@pytest.mark.parametrize("name", NESTED)
def test_nesting(name):
    assert triples_in(write(name, NESTED[name](limits.NESTING - 2)))
    for depth in (limits.NESTING + 2, 100_000):
        with pytest.raises(InputError, match="levels deep"):
            assembled(write(name, NESTED[name](depth)))


def test_triple_terms_are_limited_in_depth_and_text_that_looks_like_them_is_not():
    with pytest.raises(InputError, match="levels deep"):
        assembled(turtle(":a :b " + "<<( :a :b " * 100_000 + ":c" + " )>>" * 100_000 + " ."))
    assert len(triples_in(turtle(':a :b "' + "<<( " * 500 + '" .'))) == 1


def test_turtle_needs_no_limit_on_nested_blank_nodes():
    assert (
        len(triples_in(turtle(":a :b " + "[ :b " * 20_000 + ":c" + " ]" * 20_000 + " ."))) == 20_001
    )


@pytest.mark.parametrize(
    "use",
    [
        "<rdf:Description rdf:value='&e9;'/>",
        "<rdf:Description><rdf:value>&e9;</rdf:value></rdf:Description>",
    ],
)
def test_entities_that_multiply(use):
    entities = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
    with pytest.raises(InputError, match=r"entities in data.rdf expand past"):
        assembled(
            write(
                "data.rdf", f"<!DOCTYPE r [<!ENTITY e0 '{'x' * 99}'>{entities}]>{RDF.format(use)}"
            )
        )


def test_an_external_entity_is_refused_and_not_read():
    other = write("other.txt", "text").resolve().as_uri()
    use = "<rdf:Description><rdf:value>&e;</rdf:value></rdf:Description>"
    with pytest.raises(InputError, match="external"):
        assembled(
            write("data.rdf", f"<!DOCTYPE r [<!ENTITY e SYSTEM '{other}'>]>{RDF.format(use)}")
        )


def test_a_small_file_that_unpacks_to_a_huge_one():
    packed = gzip.compress(b"\n" * (16 << 20)) * 100
    with pytest.raises(InputError, match="unpacks to more than"):
        assembled(write("tags.csv.gz", packed))
