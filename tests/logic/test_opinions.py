import json
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from trustgraph import Opinion, TrustGraphError
from trustgraph.logic import Multinomial


def test_alex_has_the_reputation_of_thesis_equation_2_10():
    alex = Opinion.from_evidence(positive=2, negative=1)
    assert alex.parts == approx((2 / 5, 1 / 5, 2 / 5, 1 / 2))
    assert alex.expectation == approx(0.6)
    assert alex.evidence == approx((2, 1))


def test_weighed_evidence_of_thesis_2_4():
    assert Opinion.from_evidence(1.05, 0.1).expectation == approx(2.05 / 3.15)


def test_partial_evidence_of_thesis_4_5():
    positive, negative = 6 / 7 + 3 / 4, 1 / 7 + 1 / 4
    assert Opinion.from_evidence(positive, negative).parts[:3] == approx((45 / 112, 11 / 112, 0.5))


def test_a_single_opinion_is_made_of_plain_floats():
    alex = Opinion.from_evidence(2, 1)
    assert repr(alex) == "Opinion(belief=0.4, disbelief=0.2, uncertainty=0.4, base_rate=0.5)"
    numbers = [*alex.parts, alex.expectation, *alex.evidence, *alex.credible_interval()]
    assert {type(number) for number in [*numbers, *alex.triangle, alex.density(0.5)]} == {float}
    assert json.dumps(alex.belief > 0) == "true"
    assert {alex} == {Opinion.from_evidence([2, 0], [1, 0])[0]}


def test_the_beta_distribution_is_that_of_the_evidence_and_the_base_rate():
    opinion, beta = Opinion.from_evidence(4, 1, base_rate=0.75), stats.beta(5.5, 1.5)
    grid = np.linspace(0, 1, 11)
    assert opinion.credible_interval(0.9) == approx(beta.interval(0.9))
    assert opinion.density(grid) == approx(beta.pdf(grid))


def test_the_density_peaks_where_thesis_figure_2_1_does():
    grid = np.linspace(0, 1, 101)
    assert grid[Opinion.from_evidence(4, 1).density(grid).argmax()] == approx(0.8)


def test_a_vacuous_opinion_is_its_base_rate():
    assert Opinion.vacuous(0.3).expectation == 0.3
    assert Opinion.vacuous().evidence == (0, 0)
    assert Opinion.vacuous().credible_interval() == approx((0.025, 0.975))
    assert Opinion.vacuous(1).credible_interval() == (1, 1)


def test_a_dogmatic_opinion_is_a_point():
    assert Opinion.dogmatic(0.7).credible_interval() == (0.7, 0.7)
    assert Opinion.dogmatic(1).evidence == (np.inf, 0)
    assert Opinion.dogmatic(0.7).density([0.2, 0.7]).tolist() == [0, np.inf]


def test_the_corners_of_the_triangle():
    x, y = Opinion([0, 1, 0], [1, 0, 0], [0, 0, 1]).triangle
    assert (x.tolist(), y.tolist()) == ([0, 1, 0.5], approx([0, 0, np.sqrt(3) / 2]))


def test_merging_categories_gives_the_binomial_opinion():
    verdicts = Multinomial.from_evidence([[5, 2, 1], [0, 0, 0]], [0.5, 0.25, 0.25])
    merged = Opinion.from_evidence([7, 0], [1, 0], 0.75)
    assert np.allclose(verdicts.binomial([0, 1]).parts, merged.parts)
    assert verdicts[0].evidence == approx([5, 2, 1])


def test_a_multinomial_opinion_is_a_dirichlet_distribution():
    opinion, alpha = Multinomial.from_evidence([5, 2, 1, 0]), np.array([5.5, 2.5, 1.5, 0.5])
    assert opinion.expectation == approx(stats.dirichlet(alpha).mean())
    assert np.allclose(opinion.credible_interval(), stats.beta(alpha, 10 - alpha).interval(0.95))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Opinion(0.5, 0.5, 0.5), "must be 1, not 1.5"),
        (lambda: Opinion(1.2, -0.2, 0), "belief must lie between 0 and 1"),
        (lambda: Opinion(0, 0, 1, [0.5, np.nan]), r"base rate .* not nan \(at position 1\)"),
        (lambda: Opinion.from_evidence(-1, 3), "positive evidence must be finite and at least 0"),
        (lambda: Opinion.from_evidence(1, np.inf), "negative evidence must be finite"),
        (lambda: Opinion.from_evidence("many", 3), "must be a number"),
        (lambda: Opinion.from_evidence([1, 2], [1, 2, 3]), "do not broadcast"),
        (lambda: Opinion.vacuous().credible_interval(95), "such as 0.95"),
        (lambda: Multinomial([0.5, 0.4], 0.5), "must be 1"),
        (lambda: Multinomial([0.5, 0.4], 0.1, [0.9, 0.9]), "sum of base rates"),
        (lambda: Multinomial.from_evidence(3), "each category"),
    ],
)
def test_what_is_no_opinion_is_refused(make, message):
    with pytest.raises(TrustGraphError, match=message):
        make()


def test_opinions_need_no_scipy():
    code = "import sys, trustgraph; ~trustgraph.Opinion.vacuous(); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
