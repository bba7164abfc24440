import polars as pl

from benchmarks.plain_wordnet import WORDNET
from tests.support import require
from trustgraph.evidence import Statements
from trustgraph.evidence.background import Background
from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import SKOS
from trustgraph.semantics.similarity import similarity_of

EX = "http://example.org/"


def wordnet():
    require((WORDNET / "data.noun").exists(), "WordNet")
    return str(WORDNET)


def thesaurus(edges, *more):
    said = [(f"<{EX}{child}>", SKOS.broader, f"<{EX}{parent}>") for child, parent in edges]
    return Background(Statements(triples.of([*said, *more])))


def measure(name, words=(), concepts=(), background=None, targets=None, **options):
    """The similarity over these tags: plain words, then concepts by their local names."""
    iris = [f"{EX}{concept}" for concept in concepts]
    tags = {
        "term": [*words, *iris],
        "label": [*words, *map(str, concepts)],
        "concept": [*(None for _ in words), *iris],
        "target": targets or ["print"] * (len(words) + len(iris)),
    }
    frame = pl.DataFrame(tags, dict.fromkeys(tags, pl.String))
    return similarity_of(frame, background or Background(), name, **options)


def value(similarity, one, other):
    known = set(similarity.terms["term"])
    terms = [term if term in known else f"{EX}{term}" for term in (one, other)]
    numbers = similarity.numbers(pl.Series(terms))
    return similarity.between(numbers[:1], numbers[1:]).item()
