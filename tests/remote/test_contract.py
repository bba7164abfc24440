"""What `Store` and `Reader` promise, on the embedded store, on Oxigraph and on Virtuoso."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from tests.remote.checks import PROPERTY, batch, numbered, numbers_in, score
from trustgraph.errors import InputError, StoreError
from trustgraph.rdf import terms, triples
from trustgraph.store import Batch, Settings, open_store


@pytest.fixture
def store(location):
    return open_store(location)


def test_a_new_store_is_empty(store):
    assert (store.entries(), store.settings) == ([], Settings())
    with store.reading() as reader:
        assert reader.select("SELECT ?s ?o { ?s ?p ?o }").schema == {"s": pl.String, "o": pl.String}
        assert triples.concat(reader.triples()).is_empty()


def test_another_machine_sees_the_settings_and_batches(store, location, tmp_path, monkeypatch):
    settings = Settings("https://data.example.org/", 'Musée "東京" \\u0041 😀\n$graph')
    store.configure(settings)
    added = store.write([batch("b", 1, 2), batch("a", 3)])
    monkeypatch.setenv("TRUSTGRAPH_HOME", str(tmp_path / "elsewhere"))
    other = open_store(location)
    assert other.settings == settings
    assert other.entries() == added
    assert [(one.id, one.name, one.triples) for one in added] == [
        ("b", "b.ttl", 2),
        ("a", "a.ttl", 1),
    ]
    assert other.triples_of("b").sort("s").equals(numbered(1, 2))


def test_a_batch_that_is_there_adds_nothing(store):
    store.write([batch("a", 1)])
    with store.reading() as reader:
        version = reader.version
    assert store.write([batch("a", 1)]) == []
    with store.reading() as reader:
        assert reader.version == version
    store.write([batch("b", 2)])
    with store.reading() as reader:
        assert reader.version != version


def test_a_triple_in_two_batches_counts_once_and_outlives_either(store):
    for one in (batch("a", 1, 2), batch("b", 2, 3), batch("c", 2), batch("d", 4)):
        store.write([one])
    assert numbers_in(store.reading()) == [1, 2, 3, 4]
    store.write(remove=["a"])
    assert numbers_in(store.reading()) == [2, 3, 4]
    store.write([batch("e", 5)], remove=["b"])
    assert numbers_in(store.reading()) == [2, 4, 5]
    assert [entry.id for entry in store.entries()] == ["c", "d", "e"]


def test_many_small_batches_stay_apart(store):
    for number in range(16):
        store.write([batch(f"a{number}", number, 100)])
    with store.reading() as reader:
        store.write([batch("a16", 16), batch("a17", 17)])
        assert len(reader.select("SELECT * { ?s ?p ?o }")) == 17
    store.write([batch(f"b{number}", number) for number in range(18, 30)])
    store.write(remove=["a0", "a7", "b20"])
    assert numbers_in(store.reading()) == sorted({*range(30), 100} - {0, 7, 20})
    assert len(store.entries()) == 27


def test_scores_replace_scores_and_are_no_evidence(store):
    store.write([batch("a", 1)])
    score(store, 10, 11)
    score(store, 12)
    assert numbers_in(store.reading()) == [1, 12]
    assert numbers_in(store.reading_evidence()) == [1]


def test_a_run_that_fails_leaves_the_last_scores(store):
    def broken():
        yield numbered(11)
        raise InputError("invalid")

    score(store, 10)
    with pytest.raises(InputError), store.scoring() as scoring:
        scoring.replace_scores(broken())
    assert numbers_in(store.reading()) == [10]


def test_a_write_during_a_run_is_kept_and_does_not_reach_the_run(store):
    store.write([batch("a", 1)])
    with store.scoring() as scoring:
        store.write([batch("b", 2)])
        assert len(scoring.evidence.select("SELECT * { ?s ?p ?o }")) == 1
        scoring.replace_scores([numbered(10)])
    assert numbers_in(store.reading()) == [1, 2, 10]


def test_removal_drops_the_scores_the_cache_and_a_run_under_way(store):
    store.write([batch("a", 1), batch("b", 2)])
    score(store, 10)
    store.cache.mkdir(exist_ok=True)
    (cached := store.cache / "detail").touch()
    with pytest.raises(StoreError), store.scoring() as scoring:
        store.write(remove=["a"])
        scoring.replace_scores([numbered(11)])
    assert numbers_in(store.reading()) == [2]
    assert not cached.exists()


def test_writers_take_turns(location):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: open_store(location).write([batch(f"b{n}", n)]), range(3)))
    assert numbers_in(open_store(location).reading()) == [0, 1, 2]


def test_the_key_stays_the_same(store, location):
    assert len(store.key) == 32
    assert open_store(location).key == store.key


def test_terms_come_back_as_they_went_in(store):
    texts = ['a "b" \\ \t\r\n\x01', "\\u0022 } ; DROP ALL #", "", "é東😀", "long " * 2000]
    objects = [*map(terms.constant, texts), '"x"@nl', '"x"@en-gb', "<http://example.org/é%20>"]
    objects += [terms.constant(True), terms.constant(7), '"x"^^<urn:example:type>']
    data = triples.of(("<urn:example:s>", PROPERTY, one) for one in objects)
    store.write([Batch("a", "import", "a", data)])
    with store.reading() as reader:
        assert sorted(triples.concat(reader.triples())["o"]) == sorted(objects)


def test_doubles_keep_their_digits(store):
    numbers = [1e-20, 0.123456789012345, 1234567.25]
    data = triples.of(("<urn:example:s>", PROPERTY, terms.constant(one)) for one in numbers)
    store.write([Batch("a", "import", "a", data)])
    with store.reading() as reader:
        rows = reader.select("SELECT ?o { ?s ?p ?o } ORDER BY ?o")
    assert rows.select(terms.number_of("o"))["o"].to_list() == pytest.approx(
        numbers, rel=1e-14, abs=0
    )


def test_every_form_of_query_is_answered(store):
    store.write([batch("a", 1, 2)])
    with store.reading() as reader:
        assert reader.query('ASK { ?s ?p "1" }').truth is True
        assert reader.query(f'# SELECT\nASK {{ <urn:example:1> {PROPERTY} "2" }}').truth is False
        assert reader.query("CONSTRUCT WHERE { ?s ?p ?o }").graph.sort("s").equals(numbered(1, 2))
        made = reader.query('CONSTRUCT { ?s ?p "}" } { ?s ?p "2" } LIMIT 5').graph
        assert made.rows() == [("<urn:example:2>", PROPERTY, '"}"')]
        assert reader.query("PREFIX e: <urn:example:> DESCRIBE e:1").graph.equals(numbered(1))
        assert reader.query('DESCRIBE ?s WHERE { ?s ?p "2" }').graph.equals(numbered(2))
        rows = reader.query("SELECT ?p ?no { ?s ?p ?o OPTIONAL { ?s a ?no } } # twice").rows
        assert rows.rows() == [(PROPERTY, None)] * 2
        assert reader.query("SELECT * { GRAPH ?g { ?s ?p ?o } }").rows.is_empty()


@pytest.mark.parametrize("text", ["SELECT", "INSERT DATA { <urn:a> <urn:b> <urn:c> }"])
def test_a_query_can_only_read(store, text):
    with pytest.raises(InputError, match="read-only"), store.reading() as reader:
        reader.query(text)


def test_an_answer_is_whole_beyond_a_row_cap(store):
    size = 10_500
    store.write([batch("a", *range(size))])
    with store.reading() as reader:
        assert reader.select("SELECT ?s ?o { ?s ?p ?o }")["s"].n_unique() == size
        ordered = reader.query("SELECT ?o { ?s ?p ?o } ORDER BY DESC(?o)").rows["o"].to_list()
        assert ordered == [f'"{n}"' for n in sorted(map(str, range(size)), reverse=True)]
        assert len(reader.query("CONSTRUCT WHERE { ?s ?p ?o }").graph) == size
        assert len(reader.query("SELECT ?p { ?s ?p ?o }").rows) == size
