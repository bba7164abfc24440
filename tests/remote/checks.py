"""What several of these tests build and compare."""

from polars.testing import assert_frame_equal

from trustgraph.rdf import triples
from trustgraph.store import Batch

PROPERTY = "<urn:example:p>"
OPINION = "?s <https://w3id.org/trustgraph/ns#annotation> ?o"


def numbered(*numbers):
    return triples.of((f"<urn:example:{n}>", PROPERTY, f'"{n}"') for n in numbers)


def batch(name, *numbers):
    return Batch(name, "import", f"{name}.ttl", numbered(*numbers))


def score(store, *numbers):
    with store.scoring() as scoring:
        scoring.replace_scores([numbered(*numbers)])


def numbers_in(reading):
    """The numbers that a query finds, as often as it finds them."""
    with reading as reader:
        rows = reader.query(f"SELECT ?o {{ ?s {PROPERTY} ?o }}").rows
    return sorted(int(term.strip('"')) for term in rows["o"])


def assert_same_scores(store, expected):
    def opinions(one):
        return one.query("annotation").sort("annotation")

    assert len(opinions(expected))
    assert_frame_equal(opinions(store), opinions(expected), rel_tol=0, abs_tol=1e-9)
