"""Times, numbers and verdicts in their many spellings."""

from datetime import UTC, datetime

import polars as pl
import pytest

from tests.ingest.support import assembled, evidence_in, said, stored_evidence, table, turtle
from trustgraph.errors import InputError
from trustgraph.ingest.tables import values
from trustgraph.ingest.tables.reading import from_frame


def column(*cells):
    return from_frame("t.csv", pl.DataFrame({"c": cells}), first_number=2)


def times(*cells, **options):
    return values.times(column(*cells), "c", "time", **options).to_list()


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-13 14:05",
        "2024-03-13T14:05:00Z",
        "2024-03-13T15:05+01:00",
        "2024-03-13 09:05:00.000 -0500",
        "2024-03-13 14:05:00 UTC",
        "2024/3/13 14:05",
        "20240313T140500Z",
        "13/03/2024 14:05",
        "13-3-24 14:05",
        "13.03.2024 14.05",
        "3/13/2024 2:05 PM",
        "3/13/24, 2:05:00 p.m.",
        "13 March 2024 14:05",
        "13-Mar-2024 14:05",
        "March 13th, 2024 at 2:05pm",
        "Wed, 13 Mar 2024 14:05:00 GMT",
        "Wed Mar 13 07:05:00 PDT 2024",
        "Wed Mar 13 2024 15:05:00 GMT+0100 (Central European Standard Time)",
        "1710338700",
        "1710338700000",
        "45364.586805556",
    ],
)
def test_spellings_of_one_time(text):
    assert times(text) == [datetime(2024, 3, 13, 14, 5, tzinfo=UTC)]


def test_one_column_may_mix_spellings_and_a_time_with_no_zone_is_utc():
    path = table(
        *("ann,p1,a,2024-03-01 10:00", "ann,p1,b,2024-03-01T10:00+01:00"),
        *("ann,p1,c,13/03/2024", "ann,p1,d,", "ann,p1,e,NA"),
        header="annotator,target,tag,time",
    )
    assert [time for _, time in said(evidence_in(path), "tag", "time")] == [
        datetime(2024, 3, 1, 10, tzinfo=UTC),
        datetime(2024, 3, 1, 9, tzinfo=UTC),
        datetime(2024, 3, 13, tzinfo=UTC),
        None,
        None,
    ]


def test_midnight_and_noon_on_a_twelve_hour_clock():
    assert [time.hour for time in times("2024-03-01 12:10 AM", "2024-03-01 12:10 PM")] == [0, 12]


def test_other_dates_in_the_column_show_whether_the_day_is_first():
    assert times("03/04/2024", "13/04/2024")[0].month == 4
    assert times("03/04/2024", "04/13/2024")[0].month == 3


def test_dates_that_could_be_read_either_way_are_refused_until_the_user_says():
    with pytest.raises(InputError, match=r"row 3.*'03/04/2024'.*ambiguous.*--dates"):
        times("01/01/2024", "03/04/2024")
    assert times("03/04/2024", day_first=False)[0].month == 3


@pytest.mark.parametrize(
    "cells", [("13/04/2024", "04/13/2024"), ("12.5",), ("10:00",), ("2024-13-01",)]
)
def test_what_is_no_time_is_refused(cells):
    with pytest.raises(InputError, match="row 2"):
        times(*cells)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("0,5", "1,250"), [0.5, 1.25]),
        (("1,250", "0.5"), [1250, 0.5]),
        (("1.250,5", "2"), [1250.5, 2]),
        (("80%", "1e-1"), [0.8, 0.1]),
    ],
)
def test_the_column_shows_what_a_comma_in_a_number_means(cells, expected):
    assert values.numbers(column(*cells), "c", "confidence").to_list() == expected


def test_a_comma_that_could_mean_either_is_refused():
    with pytest.raises(InputError, match="decimals or thousands"):
        values.numbers(column("1,250", "3"), "c", "confidence")


def reviewed(*verdicts, name="tags.csv"):
    return table(*(f"ann,{name},tag{n},{verdict}" for n, verdict in enumerate(verdicts)), name=name)


def rightness(evidence):
    return [right for _, right in said(evidence, "tag", "right")]


@pytest.mark.parametrize(
    "verdicts",
    [
        ("Yes", "no", ""),
        ("TRUE", "FALSE", "NA"),
        ("1", "0", ""),
        ("1.0", "0.0", ""),
        ("1", "-1", ""),
        ("agree", "disagree", "unsure"),
        ("Approved", "Rejected", "pending"),
        ("usefulness-useful", "Problematic-misspelling", "todo"),
        ("usefulness-useful", "usefulness-not_useful", ""),
        ("C", "I", "U"),
    ],
)
def test_usual_verdicts_need_no_flags(verdicts):
    assert rightness(evidence_in(reviewed(*verdicts))) == [True, False, None]


@pytest.mark.parametrize("verdicts", ["12345", [f"{n}.0" for n in range(1, 6)], ["yes", "meh"]])
def test_other_verdicts_are_refused_with_the_values_and_the_flags(verdicts):
    with pytest.raises(InputError, match=r"--accept.*--reject") as refusal:
        assembled(reviewed(*verdicts))
    assert all(repr(text.removesuffix(".0")) in str(refusal.value) for text in verdicts)


def test_flags_say_what_verdicts_mean():
    evidence = evidence_in(reviewed(*"12345"), accept="4,5", reject=[1, 2], ignore="3")
    assert rightness(evidence) == [False, False, None, True, True]


def test_flags_need_only_explain_the_unusual_words():
    assert rightness(evidence_in(reviewed("yes", "no", "meh"), ignore="meh")) == [True, False, None]


def test_a_number_beside_explained_numbers_is_not_guessed():
    with pytest.raises(InputError, match="'1'"):
        assembled(reviewed("1", "2"), accept="2")


def test_a_value_cannot_count_both_ways():
    with pytest.raises(InputError, match="only one of"):
        assembled(reviewed("x"), accept="x", reject="X")


def test_a_scheme_is_bound_to_its_import_and_reused_only_where_it_alone_fits(store):
    store.import_files(reviewed("1", "0", name="a.csv"))
    store.import_files(reviewed("1", "2", name="b.csv"), reject="1", accept="2")
    store.import_files(reviewed("2", "1", name="c.csv"))
    rights = [row[-1] for row in said(stored_evidence(store), "target", "tag", "right")]
    assert rights == [True, False, False, True, True, False]
    with pytest.raises(InputError, match="different things in different schemes"):
        store.import_files(reviewed("1", name="d.csv"))


def test_a_users_own_scheme_is_rdf():
    scheme = turtle("""
        :fine skos:inScheme :grades ; tg:counts tg:For ; skos:prefLabel "prima" .
        :poor skos:inScheme :grades ; tg:counts tg:Against ; skos:notation "matig" .""")
    assert rightness(evidence_in(reviewed("Prima", "matig"), scheme)) == [True, False]
