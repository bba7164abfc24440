import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.methods.support import campaign, estimate, opinions, tag
from trustgraph.logic import Opinion


@pytest.mark.parametrize(
    ("matches", "expected"),
    [("cumulated", (45 / 112, 11 / 112, 1 / 2)), ("averaged", (45 / 168, 11 / 168, 2 / 3))],
)
def test_five_and_two_matches_give_the_reputation_of_section_4_5(matches, expected):
    tags = [tag(f"p{n}", "bus", target="x") for n in range(6)]
    tags += [tag(f"p{n}", "cow", target="y") for n in range(3)]
    found = estimate(campaign(tags), "partial", matches=matches).reputations
    _, *record = found.filter(annotator="p0").row(0)
    assert Opinion.from_evidence(*record).parts[:3] == pytest.approx(expected)


@given(st.sets(st.tuples(st.sampled_from("abc"), st.sampled_from("xy"), st.integers(0, 40))))
def test_a_match_by_someone_else_keeps_15_percent_for_each_ten_seconds(said):
    said = sorted(said)
    tags = [tag(who, word, target="film", media_ms=1000.0 * at) for who, word, at in said]
    expected = [
        sum(0.15 ** (abs(at - then) / 10) for by, it, then in said if it == word and by != who)
        for who, word, at in said
    ]
    positive, _ = opinions(campaign(tags), "partial").evidence
    assert positive == pytest.approx(expected, abs=1e-8)


def test_nobody_matches_twice_by_repeating_or_staying_anonymous():
    tags = [tag(who, "bus", target="x") for who in ("ann", "bob", "bob", None, None, None)]
    tags.append(tag("bob", "bus", target="x", field="title"))
    positive, _ = opinions(campaign(tags), "partial").evidence
    assert positive == pytest.approx([2] * 7)
