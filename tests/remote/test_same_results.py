"""A campaign that is well past Virtuoso's row cap gives the same results on all three stores."""

from polars.testing import assert_frame_equal

from benchmarks.generators import campaign
from tests.remote import servers
from tests.remote.checks import OPINION
from tests.support import program
from trustgraph import TrustStore

SIZE = 25_000

PARAMETERS = {
    "annotation": "a7",
    "annotator": "user3",
    "artefact": "object5",
    "minimum": 0.8,
    "topic": "tag0",
}


def answers(store):
    """Each named query as it stands, with a long limit, and with each parameter."""
    for name, parameters in store.named_queries()["name", "parameters"].rows():
        each = ({one: PARAMETERS[one]} for one in parameters.split())
        for values in ({}, {"limit": 200}, *each):
            yield f"{name} {values}", store.query(name, **values).drop("time", strict=False)
    yield "experts on a topic", store.query("experts", topic="tag0", limit=200)


def test_scores_and_named_queries_agree_and_publishing_twice_leaves_one_score_each(
    virtuoso, tmp_path
):
    campaign(SIZE).write_csv(tags := tmp_path / "tags.csv")
    # A server of its own, since Oxigraph takes longer to drop all this than to start.
    with servers.oxigraph(program("oxigraph"), tmp_path) as oxigraph:
        embedded, *remote = map(TrustStore, (tmp_path / "store", virtuoso.url, oxigraph))
        for store in (embedded, *remote):
            store.import_files(tags)
            store.score()
        expected = dict(answers(embedded))
        assert len(expected["annotation {}"]) == SIZE
        for store in remote:
            for name, rows in answers(store):
                assert_frame_equal(rows, expected[name], rel_tol=0, abs_tol=1e-9)

    virtuoso.clear()
    for _ in range(2):
        embedded.publish(virtuoso.url)
    assert virtuoso.count(OPINION) == SIZE
