import json

import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support import run, shared
from trustgraph.errors import InputError


def table(**raters):
    return pl.DataFrame(
        {"enrichment": f"e{number}", "rater": rater, "correctness": code.strip(".")}
        for rater, codes in raters.items()
        for number, code in enumerate(codes)
    )


def test_table_2_gives_the_reports_kappa_and_its_disputed_enrichments(tmp_path):
    file = shared("campaign/ratings.csv")
    found = json.loads(run("campaign", "agreement", file, "--format", "json", cwd=tmp_path).stdout)
    assert (round(found["fleiss_kappa"], 3), found["reading"]) == (0.329, "fair")
    disputed = {row["enrichment"] for row in found["most_disputed"][:6]}
    assert disputed >= {"e25.11", "e29.03", "e24.74", "e27.03", "e28.15"}
    assert not list(tmp_path.iterdir())


def test_cohens_kappa_is_scikit_learns(store):
    first, second = "CCIUCICCIC", "CIIUCCCUIC"
    found = store.campaign().agreement(table(a=first, b=second))
    assert found.cohen_kappa == pytest.approx(cohen_kappa_score(list(first), list(second)))


def test_alpha_with_missing_ratings_is_that_of_the_coincidence_matrix(store):
    raters = {"a": "CCI.UCI.C", "b": "CIIUUC..C", "c": ".CIUCCIIC"}
    units = [[code for code in unit if code != "."] for unit in zip(*raters.values(), strict=True)]
    units = [unit for unit in units if len(unit) > 1]
    values = [code for unit in units for code in unit]
    within = sum(a != b and 1 / (len(unit) - 1) for unit in units for a in unit for b in unit)
    between = sum(a != b for a in values for b in values) / (len(values) - 1)
    found = store.campaign().agreement(table(**raters))
    assert found.krippendorff_alpha == pytest.approx(1 - within / between)


def test_kappa_is_undefined_where_everything_is_rated_alike(store):
    found = store.campaign().agreement(table(a="CCC", b="CCC"))
    assert (found.observed_agreement, found.fleiss_kappa, found.cohen_kappa) == (1, None, None)


def test_a_table_that_cannot_be_measured_is_refused(store):
    with pytest.raises(InputError, match="two ratings"):
        store.campaign().agreement(table(a="CI"))
    with pytest.raises(InputError, match="row 4: 'X' is no code"):
        store.campaign().agreement(table(a="CI", b="CX"))
    with pytest.raises(InputError, match="row 1: another row rates this differently"):
        store.campaign().agreement(pl.concat([table(a="CI", b="CI"), table(a="I")]))


def test_a_campaigns_disputed_enrichments_say_what_they_are(campaign):
    campaign.sample(raters=["rater-1", "rater-2"], overlap=70)
    item = campaign.items("rater-1").row(0, named=True)
    campaign.rate(item["enrichment"], "rater-1", "I")
    campaign.rate(item["enrichment"], "rater-2", "U")
    disputed = campaign.agreement().disputed
    assert disputed.select("entity", "incorrect", "unsure").rows() == [(item["entity"], 1, 1)]
