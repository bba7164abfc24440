import sqlite3
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from trustgraph.errors import StoreError
from trustgraph.rdf import triples
from trustgraph.store import Batch, open_store


def facts(*values):
    return triples.of(("<urn:s>", "<urn:p>", f'"{value}"') for value in values)


def batch(name):
    return Batch(name, "import", name, facts(name))


def seen(reading):
    with reading as reader:
        return values(reader)


def values(reader):
    return sorted(value.strip('"') for value in reader.select("SELECT ?o { ?s ?p ?o }")["o"])


def score(store, *values):
    with store.scoring() as run:
        run.replace_scores([facts(*values)])


def size(folder):
    return sum({file.stat().st_ino: file.stat().st_size for file in folder.rglob("*")}.values())


def snapshots(store):
    return len(list((store.folder / "snapshots").iterdir()))


@pytest.fixture
def store(tmp_path):
    store = open_store(tmp_path / "store")
    store.write([batch("first")])
    score(store, "old score")
    return store


def in_another_process(store, code):
    preamble = (
        "import os, resource, signal\n"
        "from tests.store.test_embedded import *\n"
        f"store = open_store({str(store.folder)!r})\n"
        "die = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\n"
    )
    script = [sys.executable, "-c", preamble + textwrap.dedent(code)]
    return subprocess.run(script, capture_output=True, text=True, timeout=300)


def test_reading_a_missing_store_creates_nothing(tmp_path):
    assert seen(open_store(tmp_path / "none").reading()) == []
    assert not (tmp_path / "none").exists()


def test_a_write_shows_at_once_beside_the_scores_which_are_no_evidence(store):
    store.write([batch("second")])
    assert seen(store.reading()) == ["first", "old score", "second"]
    assert seen(store.reading_evidence()) == ["first", "second"]


def test_a_batch_that_is_there_adds_nothing(store):
    assert store.write([batch("first")]) == []
    assert [entry.id for entry in store.entries()] == ["first"]


def test_a_run_keeps_what_was_written_while_it_ran(store):
    with store.scoring() as run:
        open_store(store.folder).write([batch("meanwhile")])
        assert values(run.evidence) == ["first"]
        run.replace_scores([facts("new score")])
    assert seen(store.reading()) == ["first", "meanwhile", "new score"]
    assert seen(store.reading_evidence()) == ["first", "meanwhile"]


def test_a_run_cannot_bring_back_what_was_withdrawn_while_it_ran(store):
    with pytest.raises(StoreError), store.scoring() as run:
        open_store(store.folder).write([batch("other")], remove=["first"])
        run.replace_scores([facts("new score")])
    assert seen(store.reading()) == ["other"]


def test_a_reader_keeps_its_state_while_others_write(store):
    with store.reading() as reader:
        other = open_store(store.folder)
        other.write([batch("second")])
        score(other, "new score")
        assert values(reader) == ["first", "old score"]


def test_queries_do_not_wait_for_a_writer(store):
    with store.locked():
        assert "first" in in_another_process(store, "print(seen(store.reading()))").stdout


def test_writers_take_turns_and_lose_nothing(store):
    def work(name):
        own = open_store(store.folder)
        own.write([batch(name)])
        score(own, "score")

    names = [f"w{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, names))
    assert seen(store.reading()) == ["first", "score", *names]


def test_scoring_again_does_not_grow_the_store(store):
    many = [f"score {number}" for number in range(20_000)]
    score(store, *many)
    before = size(store.folder)
    for _ in range(3):
        score(store, *many)
    assert size(store.folder) < 1.05 * before
    assert snapshots(store) == 2


@pytest.mark.parametrize(
    "code",
    [
        "store._catalog.commit = die; store.write([batch('lost')])",
        "store._catalog.commit = die; store.write(remove=['first'])",
        "store._catalog.show = die; score(store, 'lost')",
        """
        with store.scoring() as run:
            run.replace_scores(step() for step in (lambda: facts("lost"), die))
        """,
    ],
)
def test_a_killed_writer_changes_nothing_and_the_next_one_cleans_up(store, code):
    assert in_another_process(store, code).returncode == -9
    assert seen(store.reading()) == ["first", "old score"]
    store.write([batch("next")])
    assert seen(store.reading()) == ["first", "next", "old score"]
    assert snapshots(store) == 2


@pytest.mark.parametrize(
    "write", ["store.write([Batch('b', '', '', facts(*big))])", "score(store, *big)"]
)
def test_a_full_disk_is_an_error_that_changes_nothing(store, write):
    result = in_another_process(
        store,
        f"""
        big = [os.urandom(20).hex() for _ in range(50_000)]
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
        {write}
        """,
    )
    assert "StoreError" in result.stderr.splitlines()[-1]
    assert seen(store.reading()) == ["first", "old score"]
    assert snapshots(store) == 2


def test_a_newer_format_is_refused(store):
    with sqlite3.connect(store.folder / "catalog.sqlite") as catalog:
        catalog.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="format 99"):
        seen(open_store(store.folder).reading())


def test_a_folder_of_other_files_does_not_become_a_store(tmp_path):
    (tmp_path / "thesis.txt").write_text("")
    with pytest.raises(StoreError, match="holds other files"):
        open_store(tmp_path).write([batch("first")])


def test_the_dump_holds_what_queries_see_each_triple_once(store):
    store.write([Batch("again", "import", "again", facts("first", "second", "second"))])
    score(store, "second", "new score")
    store.write([batch("third")])
    for reading in (store.reading, store.reading_evidence):
        with reading() as reader:
            dumped = triples.concat(reader.triples())["o"]
            assert sorted(value.strip('"') for value in dumped) == values(reader)


def test_many_small_writes_leave_few_files_and_earlier_readers_undisturbed(store):
    def files():
        return len(list(store.folder.rglob("*.sst")))

    store.write([batch("w00")])
    before, names = files(), [f"w{number:02}" for number in range(30)]
    with store.reading() as reader:
        for name in names:
            open_store(store.folder).write([batch(name)])
        assert values(reader) == ["first", "old score", "w00"]
    store.write([batch("w30")])
    assert files() == before
    store.write([Batch("large", "import", "large", facts(*range(3000)))])
    store.write([batch("w31")])
    assert seen(store.reading())[3000:] == ["first", "old score", *names, "w30", "w31"]


def test_a_file_is_not_a_store(tmp_path):
    (tmp_path / "tags.csv").write_text("")
    with pytest.raises(StoreError, match="is a file"):
        seen(open_store(tmp_path / "tags.csv").reading())
