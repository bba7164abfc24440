import math
import pickle
import random
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.semantics.support import EX, measure, thesaurus, value
from trustgraph.semantics import MEASURES
from trustgraph.semantics.opinions import as_belief, as_expectation

OFFLINE = [name for name in MEASURES if name != "embedding"]
shares = st.floats(0, 1)


@pytest.mark.parametrize(
    "pair",
    [
        ("tulp", "tulpen"),
        ("café", "cafe"),
        ("тюльпан", "тюльпаны"),
        ("チューリップ", "チューリップの花"),
        ("red tulip", "tulip"),
    ],
)
def test_spelling_relates_variants_in_any_script(pair):
    assert value(measure("auto", pair), *pair) > 0.7


@pytest.mark.parametrize("pair", [("horse", "tree"), ("1650", "1651"), ("q4200", "q4201")])
def test_spelling_does_not_relate_other_words_or_numbers(pair):
    assert value(measure("auto", pair), *pair) == 0


@pytest.mark.parametrize("name", OFFLINE)
@given(words=st.sets(st.text("abé1 鳥", max_size=5), max_size=6))
def test_every_measure_is_symmetric_and_at_most_that_of_a_term_with_itself(name, words):
    found = pickle.loads(pickle.dumps(measure(name, list(words))))  # as for a cluster
    left, right = np.indices((len(words), len(words))).reshape(2, -1)
    matrix = found.between(left, right).reshape(len(words), len(words))
    assert (matrix == matrix.T).all()
    assert (matrix.diagonal() == 1).all()
    assert ((matrix >= 0) & (matrix <= 1)).all()


def test_related_terms_are_the_closest_few_without_the_term_itself():
    found = measure("auto", ["oak", "tulip", "tulips", "tulipen"])
    terms, neighbours, values = found.related(most=1)
    names = found.terms["term"]
    pairs = dict(zip(names[terms], names[neighbours], strict=True))
    assert pairs == {"tulip": "tulips", "tulipen": "tulip", "tulips": "tulip"}
    assert values == pytest.approx([10 / 11, 10 / 12, 10 / 11])


def test_among_many_terms_a_typo_anywhere_is_still_found():
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=9)) for _ in range(2000)]
    typos = {word[: at % 9] + word[at % 9 + 1 :]: word for at, word in enumerate(words[:180])}
    found = measure("auto", [*words, *typos])
    terms, neighbours, _ = found.related(most=1)
    closest = dict(zip(found.terms["term"][terms], found.terms["term"][neighbours], strict=True))
    assert {typo: closest.get(typo) for typo in typos} == typos


@pytest.mark.parametrize("name", ["wu-palmer", "milne-witten"])
def test_among_many_concepts_siblings_are_found(name):
    leaves = range(300)
    edges = [(leaf, f"genus{leaf % 150}") for leaf in leaves]
    targets = [f"print{leaf % 150}" for leaf in leaves]
    found = measure(name, concepts=leaves, background=thesaurus(edges), targets=targets)
    terms, neighbours, _ = found.related(least=0.5)
    numbers = found.terms["label"].cast(int).to_numpy()
    assert len(terms) == 300
    assert (abs(numbers[terms] - numbers[neighbours]) == 150).all()


def test_milne_witten_is_one_minus_the_link_distance():
    linked = {"a": range(4), "b": range(2, 5), "c": range(5, 20)}
    words, targets = zip(*((word, f"p{n}") for word in linked for n in linked[word]), strict=True)
    found = measure("milne-witten", words, targets=list(targets))
    distance = (math.log(4) - math.log(2)) / (math.log(20) - math.log(3))
    assert value(found, "a", "b") == pytest.approx(1 - distance)
    assert value(found, "a", "c") == 0
    assert found.confidence == pytest.approx([4 / 6, 3 / 5, 15 / 17])


def test_milne_witten_counts_any_link_in_the_store():
    links = [(f"<{EX}essay>", f"<{EX}mentions>", f"<{EX}{name}>") for name in ("owl", "night")]
    tags = {"concepts": ["owl", "night", "sea", "sea"], "targets": ["p1", "p2", "p3", "p4"]}
    assert value(measure("milne-witten", **tags), "owl", "night") == 0
    found = measure("milne-witten", background=thesaurus([], *links), **tags)
    assert value(found, "owl", "night") == pytest.approx(1 - math.log(2) / math.log(5 / 2))


@given(shares, shares)
def test_the_belief_mapping_is_definition_4_6(similarity, confidence):
    expected = confidence * similarity, confidence * (1 - similarity), 1 - confidence
    assert as_belief(similarity, confidence).parts[:3] == pytest.approx(expected)


@given(shares, shares)
def test_the_expectation_mapping_keeps_the_similarity_wherever_it_can(similarity, confidence):
    opinion, margin = as_expectation(similarity, confidence), (1 - confidence) / 2
    assert opinion.uncertainty == pytest.approx(1 - confidence)
    assert opinion.expectation == pytest.approx(min(max(similarity, margin), 1 - margin))
