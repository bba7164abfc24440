import json
import pickle
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from scipy import stats

from benchmarks.generators import campaign
from tests.support import evidence_of, run, shared
from trustgraph import TrustGraphError, TrustStore, parallel
from trustgraph.evaluation import page
from trustgraph.evaluation.comparison import compare
from trustgraph.evaluation.splits import Split, plan
from trustgraph.evidence import apply_rules
from trustgraph.ingest.frames import raw_evidence
from trustgraph.scoring.options import Options

REPUTATION = [Options(method="reputation")]
TAGS = campaign(900, reviewed=0.6)


def evidence_in(frame):
    return apply_rules(raw_evidence(frame)[0])


def diary(picks=(None,) * 10):
    """Two annotators take turns over ten days. The fourth annotation is wrong."""
    start = datetime(2024, 1, 1, tzinfo=UTC)
    annotations = [
        {"annotator": "xy"[n % 2], "target": f"t{9 - n}", "tag": "a", "time": start + timedelta(n)}
        for n in range(10)
    ]
    reviews = [
        {"annotation": f"a{n}", "value": -1 if n == 3 else 1, "pick": pick}
        for n, pick in enumerate(picks)
    ]
    return evidence_of(annotations, reviews)


def ids(evidence, rows):
    return sorted(evidence.annotations["id"][rows])


@pytest.fixture(scope="module")
def museum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("museum")
    TAGS.write_csv(folder / "tags.csv")
    store = TrustStore(folder / "store")
    store.import_files(folder / "tags.csv")
    return store


def test_folds_test_each_review_once_and_never_learn_from_a_tested_target():
    evidence = evidence_in(TAGS)
    folds, target = plan(evidence, Split()).folds, evidence.annotations["target"]
    assert len(folds) == 5
    assert sorted(row for fold in folds for row in fold.test) == sorted(evidence.reviews["row"])
    assert all(not set(target[fold.training]) & set(target[fold.test]) for fold in folds)


def test_the_splits_of_the_papers():
    evidence = diary()
    [by_annotator] = plan(evidence, Split("first", first=2)).folds
    [by_date] = plan(evidence, Split("date", share=0.3)).folds
    assert ids(evidence, by_annotator.training) == ["a0", "a1", "a2", "a3"]
    assert ids(evidence, by_date.training) == ["a0", "a1", "a2"]
    assert (len(by_annotator.test), len(by_date.test)) == (6, 7)


@pytest.mark.parametrize("split", [Split("first", first=3), Split("date")])
def test_a_repeat_is_never_tested_on_what_was_learned_from_its_original(split):
    evidence = evidence_in(TAGS.with_columns(pl.col("annotator").str.head(5), tag=pl.lit("same")))
    [fold], first = plan(evidence, split).folds, evidence.annotations["first"]
    assert evidence.annotations["repeat"].any()
    assert not set(first[fold.training]) & set(first[fold.test])


def test_reviews_picked_for_doubt_are_learned_from_and_not_tested_on():
    evidence = diary(["doubt"] * 4 + ["audit"] * 6)
    planned = plan(evidence, Split())
    assert sum(len(fold.test) for fold in planned.folds) == 6
    assert all({"a0", "a3"} < set(ids(evidence, fold.training)) for fold in planned.folds)
    assert "4 reviews picked for being doubtful" in planned.notes[0]


def test_with_only_doubts_reviewed_the_figures_come_with_a_warning():
    assert "hard cases" in compare(diary(["doubt"] * 10), REPUTATION, Split()).notes[0]


def test_a_prediction_rests_on_the_reviews_learned_from_alone():
    result = compare(diary(), REPUTATION, Split("first", first=2))
    trust = dict(result.predictions.filter(method="reputation").select("id", "trust").rows())
    assert trust == approx({f"a{n}": 2 / 4 if n % 2 else 3 / 4 for n in range(4, 10)})


def test_verdicts_by_coin_toss_cannot_be_predicted():
    coin = np.random.default_rng(1).choice(["accept", "reject"], len(TAGS))
    result = compare(evidence_in(TAGS.with_columns(verdict=coin)), [Options()], Split())
    auroc = result.metrics.filter(method="fused", metric="auroc").row(0, named=True)
    assert auroc["low"] <= 0.52 and auroc["high"] >= 0.48


def test_row_order_changes_nothing():
    shuffled = TAGS.sample(fraction=1, shuffle=True, seed=1)
    one, other = (compare(evidence_in(rows), REPUTATION, Split()) for rows in (TAGS, shuffled))
    assert np.allclose(one.metrics["low"], other.metrics["low"], equal_nan=True)
    assert one.predictions.equals(other.predictions)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: plan(diary([]), Split()), "compared on reviews"),
        (lambda: plan(diary(), Split("first", first=5)), "Lower --first"),
        (lambda: plan(evidence_in(TAGS.drop("time")), Split("date")), "has a time"),
        (lambda: Split(folds=1), "--folds"),
        (lambda: Split("date", share=30), "--share"),
        (lambda: compare(diary(), REPUTATION, Split(), threshold=50), "--threshold"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(attempt, message):
    with pytest.raises(TrustGraphError, match=message):
        attempt()


def test_accepting_everything_is_always_beside_the_methods(museum):
    baseline = museum.evaluate("reputation").table.filter(method="accept-everything")
    right = (TAGS["verdict"].drop_nulls() == "accept").mean()
    assert baseline.select("accuracy", "recall", "auroc").row(0) == approx((right, 1, 0.5))


def test_folds_can_be_sent_to_other_processes(museum, monkeypatch):
    def sent(function, parts):
        for part in parts:
            yield pickle.loads(pickle.dumps(function))(pickle.loads(pickle.dumps(part)))

    here = museum.evaluate("fused", folds=2).predictions
    monkeypatch.setattr(parallel, "map_parts", sent)
    monkeypatch.setattr(parallel, "width", lambda: 2)
    assert museum.evaluate("fused", folds=2).predictions["trust"].to_list() == approx(here["trust"])


def test_reputation_is_correlated_with_the_profile(store, tmp_path):
    right = [10, 9, 9, 7, 5, 4, 4, 0]
    ages, groups = [20, 35, 30, 41, 50, 48, 66, 70], "xxxyxyyy"
    rows = [
        (
            f"http://example.org/{person}",
            f"t{n}",
            f"tag{person}",
            "accept" if n < hits else "reject",
        )
        for person, hits in enumerate(right)
        for n in range(10)
    ]
    columns = ["annotator", "target", "tag", "verdict"]
    pl.DataFrame(rows, columns, orient="row").write_csv(tmp_path / "tags.csv")
    (tmp_path / "people.ttl").write_text(
        "".join(
            f'<http://example.org/{n}> <urn:age> {ages[n]} ; <urn:group> "{groups[n]}" .\n'
            for n in range(8)
        )
    )
    store.import_files(tmp_path / "tags.csv", tmp_path / "people.ttl")
    found = {row["trait"]: row for row in store.evaluate("reputation").correlations.to_dicts()}
    biserial = stats.pointbiserialr([group == "x" for group in groups], right)
    assert found["urn:age"]["correlation"] == approx(stats.pearsonr(ages, right).statistic)
    assert found["urn:group = x"]["p_value"] == approx(biserial.pvalue)
    assert "the same for everyone" in found["number of tags"]["undefined"]


def test_the_command_prints_json_and_writes_a_report_that_stands_alone(museum, tmp_path):
    options = ("--store", museum.location, "--report", tmp_path / "report.html")
    printed = run("evaluate", "--method", "fused,reputation", "--format", "json", *options).stdout
    auroc = {
        row["method"]: row for row in json.loads(printed)["metrics"] if row["metric"] == "auroc"
    }
    assert auroc["fused"]["low"] > auroc["accept-everything"]["high"]
    report = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser")
    charts = [chart["aria-label"] for chart in report.select("svg[role=img]")]
    assert charts[:2] == ["Precision against Share accepted", "Share right against Trust"]
    assert f"{auroc['fused']['value']:.3f}" in report.text
    assert not report.select("script, link, [src], [href]")


def test_the_report_names_no_annotator(museum, tmp_path):
    evaluation = museum.evaluate("graph-kernel", folds=2, report=tmp_path / "report.html")
    assert any("user" in remark for remark in evaluation.remarks)
    assert "user" not in (tmp_path / "report.html").read_text()


def test_text_stays_text_in_a_page():
    text = "<b>bold</b> & {braces}"
    html = page.document(text, page.section(text, page.table(pl.DataFrame({text: [text]})), text))
    assert BeautifulSoup(html, "html.parser").body.text.count(text) == 5


def test_a_report_that_cannot_be_written_is_refused_before_the_work(store, tmp_path):
    with pytest.raises(TrustGraphError, match="there is no folder"):
        store.evaluate(report=tmp_path / "missing" / "report.html")


def test_reputation_beats_accepting_everything_on_the_medical_set():
    medical = pl.read_csv(shared("reviewed/medical.csv"), infer_schema=False).drop("fold")
    tests = compare(evidence_in(medical), REPUTATION, Split()).tests
    assert tests["p_value"].max() < 0.001
    assert (tests["better"] > tests["worse"]).all()
