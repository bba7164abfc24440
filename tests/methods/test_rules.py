"""The decision rules beside the default, and the options of a run."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from tests.methods.support import campaign, given_order, tag
from trustgraph.errors import InputError
from trustgraph.logic import Opinion
from trustgraph.scoring.decisions import rule_named
from trustgraph.scoring.method import Estimate, Group, Source
from trustgraph.scoring.options import Options


def calls(trust, tags=None, sources=(), groups=(), **options):
    evidence = campaign(tags or [tag("ann", "owl")] * len(trust))
    order, options = given_order(evidence), Options(**options)
    back = np.argsort(order)
    sources = {str(at): Source(each[back]) for at, each in enumerate(sources)}
    estimate = Estimate(Opinion.dogmatic(trust)[back], sources=sources, groups=groups)
    return rule_named(options.rule)(evidence, estimate, options).calls[order].tolist()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"accept_above": 0.6}, [-1, -1, 1, 1]),
        ({"reject_below": 0.3}, [-1, 1, 1, 1]),
        ({"accept_above": 0.7, "reject_below": 0.3}, [-1, 0, 0, 1]),
        ({"rule": "threshold", "precision": 0.95}, [0, 0, 0, 0]),
        ({"rule": "threshold"}, [-1, 0, 0, 1]),
    ],
)
def test_one_threshold_decides_everything_and_two_leave_a_middle(options, expected):
    assert calls([0.05, 0.3, 0.6, 0.9], **options) == expected


def test_a_reputation_of_0_6_accepts_the_three_most_trusted_of_five():
    tags = [tag("alex", "owl", right) for right in (True, True, False, *[None] * 5)]
    trust = [0.5, 0.5, 0.5, 0.9, 0.1, 0.3, 0.2, 0.8]
    assert calls(trust, tags, rule="quota")[3:] == [1, -1, 1, -1, 1]


def test_a_provenance_stereotype_has_one_quota_for_all_its_annotators():
    tags = [tag("ann", "owl", False)] * 2 + [tag(f"p{n}", "owl") for n in range(4)]
    groups = (Group("night", annotations=tuple(f"a{n}" for n in range(6))),)
    trust = [0.5, 0.5, 0.2, 0.4, 0.3, 0.1]
    assert calls(trust, tags, groups=groups, rule="quota")[2:] == [-1, 1, -1, -1]


def test_simulation_accepts_each_annotator_s_expected_share_and_repeats_itself():
    tags, trust = [tag("ann", "owl")] * 100 + [tag("bob", "owl")] * 100, [0.9] * 100 + [0.2] * 100
    found = calls(trust, tags, rule="simulation")
    assert (found[:100].count(1), found[100:].count(1)) == (90, 20)
    assert found == calls(trust, tags, rule="simulation")


def test_sources_that_sustain_each_other_decide_before_the_threshold():
    first = Opinion.from_evidence([3, 0, 3, 3, 3], [0, 3, 0, 0, 0])
    second = Opinion.from_evidence([3, 0, 0.5, 0, 0], [0, 3, 0, 0, 2])
    trust = [0.875, 0.125, 0.82, 0.8, 0.57]
    assert calls(trust, sources=[first, second], rule="variation") == [1, -1, 0, 0, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "no method 'magic'. Choose one of: fused"),
        ({"depth": 4}, "between 1 and 3"),
        ({"window": 1.5}, "whole number"),
        ({"half_life": float("nan")}, "half life"),
        ({"precision": 1}, "precision"),
        ({"precision": "high"}, "precision"),
        ({"wordnet": 3}, "wordnet"),
        ({"accept_above": 0.3, "reject_below": 0.6}, "--reject-below"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        Options(**options)


def test_options_survive_json_whatever_they_were_given_as(tmp_path):
    options = Options(wordnet=tmp_path, window=np.int64(3), accept_above=np.float32(0.5))
    assert Options(**json.loads(json.dumps(asdict(options)))) == options


def test_an_option_that_the_method_ignores_is_pointed_out():
    assert Options("reputation", window=5).notes == ()
    assert Options("fused", window=5).notes[0].startswith("--window does nothing for fused.")
