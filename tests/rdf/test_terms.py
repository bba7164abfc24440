from datetime import UTC, datetime

import polars as pl
import pyoxigraph as ox
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from trustgraph.rdf import named, sparql, terms, triples
from trustgraph.rdf.minting import Minter, digest
from trustgraph.store.oxigraph import in_memory

MINTER = Minter("https://example.org/trust/")

names = st.text(min_size=1) | st.builds(
    "".join, st.tuples(st.sampled_from(["http://x/", "urn:", "<a:", "."]), st.text(), st.just(">"))
)


def one(expression, value):
    return pl.DataFrame({"x": [value]}, {"x": pl.String}).select(expression("x")).item()


@given(st.text())
@example('\\n "quoted"^^<x> \x00\r\n\ufeff')
def test_any_text_survives_a_query_and_a_dump(text):
    data = triples.of([("<urn:s>", "<urn:p>", one(terms.literal, text))])
    reader = in_memory(data)
    [quad] = ox.parse(triples.to_bytes(data), ox.RdfFormat.N_TRIPLES)
    assert quad.object.value == text
    assert one(terms.text_of, reader.select("SELECT ?o { ?s ?p ?o }").item()) == text
    assert one(terms.text_of, triples.concat(reader.triples())["o"].item()) == text
    assert terms.constant(text) == data["o"].item()


@given(names)
@example("..")
@example("http://a b")
@example("note:blue")
def test_any_name_gives_a_valid_iri_and_comes_back(name):
    term = MINTER.one("agent", name)
    ox.NamedNode(term[1:-1])
    assert one(lambda column: MINTER.name("agent", column), term) == name


@pytest.mark.parametrize("iri", ["<x-tool:1>", "<https://example.org/trust/agent/%61>", "<urn:a>"])
def test_any_iri_gives_a_name_and_comes_back(iri):
    assert MINTER.one("agent", one(lambda column: MINTER.name("agent", column), iri)) == iri


def test_digests_are_blake2b_so_that_stored_ids_stay_the_same():
    # printf abc | b2sum -l 80
    assert one(digest, "abc") == "~3619b2e9832d748d745e"


@pytest.mark.parametrize(
    "text", ["2024-03-01T11:00:00+01:00", "2024-03-01T10:00:00Z", "2024-03-01 10:00"]
)
def test_times_are_read_as_utc(text):
    assert one(terms.time_of, f'"{text}"') == datetime(2024, 3, 1, 10, tzinfo=UTC)


def test_results_become_plain_values():
    rows = in_memory(triples.of()).select(
        "SELECT * { VALUES (?n ?x ?b ?mixed ?digits) "
        '{ (1 1.5e0 true 1 "007") (2 2 UNDEF <a:b> "7") } }'
    )
    assert named.plain(rows).to_dict(as_series=False) == {
        "n": [1, 2],
        "x": [1.5, 2.0],
        "b": [True, None],
        "mixed": ["1", "a:b"],
        "digits": ["007", "7"],
    }


def test_a_declared_prefix_is_left_alone():
    query = "PREFIX tg: <urn:mine:> SELECT ?x { BIND(tg:a AS ?x) BIND(oa:b AS ?y) }"
    assert in_memory(triples.of()).select(sparql.with_prefixes(query)).item() == "<urn:mine:a>"
