"""What holds for all the papers' methods."""

import csv
import io
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from click.testing import CliRunner

from tests.methods.support import PAPERS, campaign, estimate, opinions, tag
from tests.support import shared
from trustgraph import TrustStore
from trustgraph.cli import main
from trustgraph.scoring.decisions import RULES
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import run

pytestmark = pytest.mark.parametrize("method", PAPERS)

START = datetime(2024, 1, 1, tzinfo=UTC)
EDGES = {
    "one tag": [tag("ann", "owl")],
    "one reviewed tag": [tag("ann", "owl", True, time=START)],
    "all anonymous": [tag(None, "owl", right, time=START) for right in (True, False, None)],
    "all accepted": [tag(f"p{n % 3}", f"owl{'s' * n}", True, time=START) for n in range(12)],
    "one claim": [tag(f"p{n}", "owl", n > 2, target="x", typing_ms=5.0) for n in range(9)],
    "only repeats": [tag("ann", "owl", n == 1 or None, target="x") for n in range(3)],
    "odd text": [tag("a\n<", text, len(text) > 1) for text in ("?", "🦉", "鳥 " * 500, '"{}"')],
}


def simulated(size=150):
    chance = random.Random(0)
    return [
        tag(
            f"p{chance.randrange(6)}",
            chance.choice(["tulip", "tulips", "rose", "roses", "rosebud", "qzx"]),
            chance.choice([True, True, False, None]),
            target=f"print{chance.randrange(40)}",
            time=START + timedelta(hours=chance.randrange(60), seconds=second),
        )
        for second in range(size)
    ]


@pytest.mark.parametrize("case", EDGES)
def test_odd_campaigns_get_opinions_that_claim_no_certainty(method, case):
    rule = list(RULES)[list(EDGES).index(case) % len(RULES)]
    scores = run(campaign(EDGES[case]), Options(method, rule=rule, categories=True))
    assert len(scores.annotations) == len(EDGES[case])
    assert scores.annotations["predicted"].is_between(0.01, 0.99).all()


def test_no_annotations_give_no_opinions(method):
    assert estimate(campaign([]), method).opinion.shape == (0,)


def test_without_its_inputs_a_method_gives_the_prior_and_says_so(method):
    found = estimate(campaign([tag("ann", "owl"), tag("bob", "oak")]), method, base_rate=0.7)
    assert found.opinion.uncertainty.tolist() == [1, 1]
    assert found.opinion.expectation == pytest.approx([0.7, 0.7])
    assert "base rate" in " ".join(found.notes)


def test_no_verdict_predicts_itself(method):
    tags = simulated()
    before = opinions(campaign(tags), method).expectation
    for at in [at for at, row in enumerate(tags) if row["right"] is not None][:3]:
        flipped = [*tags[:at], tags[at] | {"right": not tags[at]["right"]}, *tags[at + 1 :]]
        assert opinions(campaign(flipped), method).expectation[at] == pytest.approx(before[at])


def test_the_order_of_the_rows_does_not_matter(method):
    tags = simulated()
    forwards = opinions(campaign(tags), method)
    backwards = opinions(campaign(tags[::-1]), method)[::-1]
    assert np.array(forwards.parts) == pytest.approx(np.array(backwards.parts))


def test_repeating_a_tag_changes_nothing_for_the_others(method):
    tags = [row | {"time": START} for row in simulated()]
    repeats = [tags[0] | {"right": None}] * 40
    before = opinions(campaign(tags), method).expectation
    after = opinions(campaign(tags + repeats), method).expectation
    assert after[: len(tags)] == pytest.approx(before, abs=1e-9)


@pytest.fixture(scope="module")
def bible(tmp_path_factory):
    with TrustStore(tmp_path_factory.mktemp("bible") / "store") as store:
        store.import_files(shared("rdf/bible.ttl"))
        return store.location


def test_it_scores_the_bible_campaign_from_the_command_line(method, bible):
    arguments = ["score", "--store", bible, "--method", method, "--format", "csv"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert next(csv.DictReader(io.StringIO(result.stdout)))["scored"] == "1470"  # one has no body
