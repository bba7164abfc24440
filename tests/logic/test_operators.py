import numpy as np
import pytest
from pytest import approx

from trustgraph import Opinion, TrustGraphError
from trustgraph.logic import (
    Multinomial,
    averaging_fusion,
    base_rate_discounting,
    cumulative_fusion,
    disbelief_favouring_discounting,
    uncertainty_favouring_discounting,
    weighted_fusion,
)

# Sockets that other tests leave may be collected during these.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

FUSIONS = [cumulative_fusion, averaging_fusion, weighted_fusion]
DISCOUNTINGS = [
    base_rate_discounting,
    uncertainty_favouring_discounting,
    disbelief_favouring_discounting,
]
TRUE, FALSE, VACUOUS = Opinion.dogmatic(1), Opinion.dogmatic(0), Opinion.vacuous()


def sample(seed, size=500, edges=True):
    """With `edges`, many parts are exactly 0 or 1."""
    random = np.random.default_rng(seed)
    masses, base_rate = random.dirichlet([1, 1, 1], size).T, random.random(size)
    if edges:
        masses *= (random.random(masses.shape) < 0.6) | (masses == masses.max(0))
        base_rate = np.where(random.random(size) < 0.4, base_rate.round(), base_rate)
    return Opinion(*masses / masses.sum(0), base_rate)


X, Y = sample(0), sample(1)
A, B, C = (sample(seed, edges=False) for seed in (2, 3, 4))


def same(one, other, parts=4):
    return np.allclose(one.parts[:parts], other.parts[:parts])


def test_the_matches_of_thesis_4_5_cumulate_and_average():
    five, two = Opinion.from_evidence(6 / 7, 1 / 7), Opinion.from_evidence(3 / 4, 1 / 4)
    assert cumulative_fusion(five, two).parts[:3] == approx((45 / 112, 11 / 112, 1 / 2))
    assert averaging_fusion(five, two).parts[:3] == approx((45 / 168, 11 / 168, 2 / 3))


def test_fusions_sum_average_and_weigh_the_evidence():
    evidence = np.array([opinion.evidence for opinion in (A, B, C)])
    confidence = np.array([[1 - opinion.uncertainty] for opinion in (A, B, C)])
    assert np.allclose(cumulative_fusion(A, B, C).evidence, evidence.sum(0))
    assert np.allclose(averaging_fusion(A, B, C).evidence, evidence.mean(0))
    weighted = (confidence * evidence).sum(0) / confidence.sum(0)
    assert np.allclose(weighted_fusion(A, B, C).evidence, weighted)


def test_cumulative_fusion_is_associative():
    assert same(cumulative_fusion(cumulative_fusion(A, B), C), cumulative_fusion(A, B, C))


@pytest.mark.parametrize("fuse", FUSIONS)
def test_fusion_is_commutative(fuse):
    assert same(fuse(X, Y), fuse(Y, X))


@pytest.mark.parametrize("fuse", [averaging_fusion, weighted_fusion])
def test_hearing_the_same_again_changes_no_average(fuse):
    assert same(fuse(X, X, X), X)


@pytest.mark.parametrize("fuse", [cumulative_fusion, weighted_fusion])
def test_a_vacuous_source_has_no_say(fuse):
    assert same(fuse(X, VACUOUS), X, parts=3)
    assert same(fuse(A, VACUOUS), A)


@pytest.mark.parametrize("fuse", FUSIONS)
def test_dogmatic_sources_outweigh_others_and_tie_among_themselves(fuse):
    assert fuse(TRUE, FALSE, Opinion.from_evidence(1000, 0)).parts == (0.5, 0.5, 0, 0.5)


@pytest.mark.parametrize("fuse", FUSIONS)
def test_fusing_groups_is_fusing_each_group(fuse):
    groups = np.random.default_rng(5).integers(1, 100, 500)
    fused = fuse(X, groups=groups)
    assert fused[0] == VACUOUS
    for group in np.unique(groups):
        assert same(fused[group], fuse(*X[groups == group]))
    assert fuse(X[:0], groups=[]).shape == (0,)


@pytest.mark.parametrize("operator", [*FUSIONS, *DISCOUNTINGS, Opinion.__and__, Opinion.__or__])
def test_an_array_gives_what_its_opinions_give_alone(operator):
    together = operator(X, Y)
    assert all(same(together[place], operator(X[place], Y[place])) for place in range(40))


@pytest.mark.parametrize("fuse", FUSIONS)
def test_multinomial_fusion_of_two_categories_is_binomial_fusion(fuse):
    def widened(opinion):
        b, d, u, a = opinion.parts
        return Multinomial(np.c_[b, d], u, np.c_[a, 1 - a])

    assert same(fuse(widened(X), widened(Y)).binomial(0), fuse(X, Y))


def test_multinomial_evidence_adds_up_and_is_discounted():
    fused = cumulative_fusion(*Multinomial.from_evidence([[3, 0, 1], [1, 2, 1]]))
    assert fused.evidence == approx([4, 2, 2])
    assert base_rate_discounting(fused, 0.5).beliefs == approx([0.2, 0.1, 0.1])


def test_the_three_discountings():
    said, trust = Opinion(0.8, 0.1, 0.1, 0.3), Opinion(0.4, 0.2, 0.4)
    assert base_rate_discounting(said, trust).parts == approx((0.48, 0.06, 0.46, 0.3))
    assert uncertainty_favouring_discounting(said, trust).parts == approx((0.32, 0.04, 0.64, 0.3))
    assert disbelief_favouring_discounting(said, trust).parts == approx((0.34, 0.2, 0.46, 0.3))


@pytest.mark.parametrize("discount", DISCOUNTINGS)
def test_discounting_never_adds_certainty_and_full_trust_takes_none(discount):
    assert (discount(X, Y).uncertainty >= X.uncertainty - 1e-12).all()
    assert same(discount(X, TRUE), X)


def test_dogmatic_trust_makes_two_discountings_one_as_in_thesis_corollary_4_2():
    trust = Opinion.dogmatic(Y.belief)
    assert same(base_rate_discounting(X, trust), uncertainty_favouring_discounting(X, trust))


def test_a_known_liar_is_believed_in_reverse():
    assert same(disbelief_favouring_discounting(X, FALSE), ~X, parts=3)


def test_and_or_and_not_follow_probability():
    x, y = X.expectation, Y.expectation
    assert (X & Y).expectation == approx(x * y)
    assert (X | Y).expectation == approx(x + y - x * y)
    assert (~X).expectation == approx(1 - x)
    assert (X | Y).belief == approx(X.belief + Y.belief - X.belief * Y.belief)


def test_multiplication_is_commutative_and_associative():
    assert same(X & Y, Y & X)
    assert same((A & B) & C, A & (B & C))


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: cumulative_fusion(),
        lambda: cumulative_fusion(X, X[:3]),
        lambda: cumulative_fusion(TRUE, Multinomial.from_evidence([1, 2])),
        lambda: cumulative_fusion(*map(Multinomial.from_evidence, ([1, 2], [1, 2, 3]))),
        lambda: cumulative_fusion(X[:2], groups=[0, -1]),
        lambda: base_rate_discounting(X, 1.5),
    ],
)
def test_what_cannot_be_combined_is_refused(attempt):
    with pytest.raises(TrustGraphError):
        attempt()
