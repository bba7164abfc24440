import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import plain_wordnet
from tests.semantics.support import measure, thesaurus, value, wordnet
from trustgraph.errors import InputError

BIRDS = [("bird", "animal"), ("owl", "bird"), ("swan", "bird"), ("dog", "animal")]


def test_wu_palmer_follows_the_depths_in_a_thesaurus():
    found = measure("wu-palmer", ["owls"], ["owl", "swan", "dog", "bird"], thesaurus(BIRDS))
    assert value(found, "owl", "swan") == pytest.approx(2 * 2 / (3 + 3))
    assert value(found, "owl", "bird") == pytest.approx(2 * 2 / (3 + 2))
    assert value(found, "owl", "dog") == pytest.approx(2 * 1 / (3 + 2))
    assert value(found, "owl", "owls") == 0


def test_the_default_is_the_taxonomy_for_concepts_and_spelling_otherwise():
    found = measure("auto", ["owls"], ["owl", "swan", "swans"], thesaurus(BIRDS))
    assert value(found, "owl", "swan") == pytest.approx(2 / 3)
    assert value(found, "owl", "owls") == pytest.approx(6 / 7)
    assert value(found, "swan", "swans") == pytest.approx(8 / 9)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1), st.booleans())
def test_any_polyhierarchy_agrees_with_the_plain_definition(pairs, lin):
    edges = {(max(pair) + 1, min(pair)) for pair in pairs}
    nodes = sorted({node for edge in edges for node in edge})
    parents = {node: [above for below, above in edges if below == node] for node in nodes}
    plain = plain_wordnet.PlainTaxonomy(parents, {node: [node] for node in nodes})
    used = nodes + nodes[::2]
    weight = plain.information(used) if lin else None
    found = measure("lin" if lin else "wu-palmer", concepts=used, background=thesaurus(edges))
    numbers = range(len(nodes))
    left, right = zip(*product(numbers, numbers), strict=True)
    expected = [plain.similarity(a, b, weight) for a, b in product(nodes, nodes)]
    assert found.between(left, right) == pytest.approx(expected, abs=1e-3)


def test_concepts_on_a_cycle_count_as_one():
    edges = [("a", "b"), ("b", "a"), ("a", "top"), ("leaf", "b"), ("top", "top")]
    found = measure("wu-palmer", concepts=["a", "b", "leaf", "top"], background=thesaurus(edges))
    assert value(found, "a", "b") == 1
    assert value(found, "leaf", "top") == pytest.approx(2 * 1 / (3 + 1))


def test_a_very_deep_thesaurus_keeps_its_true_depths():
    chain = thesaurus((level + 1, level) for level in range(1, 3000))
    found = measure("wu-palmer", concepts=[2990, 3000], background=chain)
    assert value(found, 2990, 3000) == pytest.approx(2 * 2990 / (2990 + 3000))


def test_without_a_taxonomy_it_says_so():
    found = measure("lin", ["owl", "owls"])
    assert value(found, "owl", "owls") == 0
    assert "--wordnet" in found.notes[0]


@pytest.fixture(scope="module")
def plain():
    wordnet()
    return plain_wordnet.read()


@pytest.mark.parametrize("name", ["wu-palmer", "lin"])
def test_wordnet_agrees_with_the_plain_definition(name, plain):
    lemmas = sorted({word.replace("_", " ") for _, word in plain.senses.lemmas})
    words = random.Random(0).sample(lemmas, 60)
    words = sorted({*words, "dog", "dogs", "geese", "ran", "churches", "redder", "head", "paris"})
    found = measure(name, words, wordnet=wordnet())
    weight = plain.information(words) if name == "lin" else None
    left, right = zip(*product(range(len(words)), repeat=2), strict=True)
    expected = [plain.similarity(a, b, weight) for a, b in product(words, words)]
    assert found.between(left, right) == pytest.approx(expected)


def test_wordnet_knows_inflections_and_leaves_other_words_to_spelling():
    found = measure("auto", ["goose", "geese", "duck", "tulip", "tulpi"], wordnet=wordnet())
    assert value(found, "goose", "geese") == 1
    assert value(found, "goose", "duck") > 0.9 > value(found, "goose", "tulip")
    assert value(found, "tulip", "tulpi") == pytest.approx(0.8)


def test_wordnet_and_a_thesaurus_work_together():
    found = measure("auto", ["goose"], ["owl", "swan"], thesaurus(BIRDS), wordnet=wordnet())
    assert value(found, "goose", "swan") > 0.8


def test_a_folder_without_wordnet_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"data\.noun.*--wordnet"):
        measure("auto", ["owl"], wordnet=str(tmp_path))
    for part in ("noun", "verb", "adj"):
        (tmp_path / f"data.{part}").write_text("" if part == "adj" else "something else\n")
    with pytest.raises(InputError, match="no WordNet hierarchy"):
        measure("auto", ["owl"], wordnet=str(tmp_path))
