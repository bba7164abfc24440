"""Tables as spreadsheets and programs save them."""

import gzip
import io
import json
import zipfile
from datetime import UTC, datetime, time
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest

from tests.ingest.support import (
    HEADER,
    assembled,
    evidence_in,
    said,
    scored,
    table,
    triples_in,
    write,
)
from trustgraph.errors import InputError
from trustgraph.ingest.frames import raw_evidence
from trustgraph.ingest.tables import read_table

ROWS = [
    ["Zoë", "p1", "café; bar", "accept"],
    ["bob", "007", 'rose, "red"', "reject"],
    ["bob", "7", "tulip", ""],
]
OTHER_HEADER = ["User ID", "Object", "Label", "Review"]


def delimited(rows, separator=",", end="\n"):
    def quoted(cell):
        return '"' + cell.replace('"', '""') + '"' if set(cell) & {separator, '"'} else cell

    return "".join(separator.join(map(quoted, row)) + end for row in rows)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def parquet():
    saved = io.BytesIO()
    pl.DataFrame(ROWS, HEADER.split(","), orient="row").write_parquet(saved)
    return saved.getvalue()


def zipped(name, text):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr(name, text)
        archive.writestr(f"__MACOSX/._{name}", b"\x00\x05")
    return saved.getvalue()


CLEAN = [HEADER.split(","), *ROWS]
UNTIDY = [["Tags, spring 2024"], [], OTHER_HEADER, ROWS[0], ["", "", "", ""], *ROWS[1:], []]
RECORDS = [dict(zip(CLEAN[0], row, strict=True)) for row in ROWS]
SAVED = {
    "semicolons.csv": delimited(UNTIDY, ";"),
    "tabs.tsv": delimited(UNTIDY, "\t"),
    "bars.txt": delimited(CLEAN, "|"),
    "windows.csv": delimited(UNTIDY, ";", "\r\n").encode("windows-1252"),
    "old-mac.csv": delimited(CLEAN, ",", "\r"),
    "marked.csv": delimited(CLEAN).encode("utf-8-sig"),
    "unicode.txt": delimited(UNTIDY, "\t", "\r\n").encode("utf-16"),
    "hint.csv": "sep=;\n" + delimited(CLEAN, ";"),
    "upper.CSV": delimited([[cell.upper() for cell in CLEAN[0]], *ROWS]),
    "trailing.csv": delimited([[*row, "", ""] for row in CLEAN]),
    "trimmed.csv": delimited([*CLEAN[:-1], ROWS[-1][:3]]),
    "joined.csv": delimited([*CLEAN[:2], CLEAN[0], *CLEAN[2:]]),
    "index.csv": delimited([[str(n or ""), *row] for n, row in enumerate(CLEAN)]),
    "tags.csv.gz": gzip.compress(delimited(CLEAN).encode()),
    "tags.zip": zipped("tags.csv", delimited(CLEAN)),
    "tags.xlsx": workbook(About=[["Read me"], ["Tags by volunteers"]], Tags=UNTIDY, Empty=[]),
    "tags.parquet": parquet(),
    "tags.jsonl": "".join(json.dumps(record) + "\n" for record in RECORDS),
    "tags.json": json.dumps({"total": 3, "rows": RECORDS}),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_saved_another_way_gives_the_same_triples(name):
    clean = write("clean.csv", delimited(CLEAN))
    assert said(evidence_in(clean)) == sorted(tuple(row[:3]) for row in ROWS)
    assert triples_in(write(name, SAVED[name])) == triples_in(clean)


def test_words_that_programs_take_for_values_stay_text(store):
    words = ["NA", "null", "007", "7"]
    scores = scored(
        store, table(*(f"{w},{w},{w},{w}" for w in words), header="id,annotator,target,tag")
    )
    assert sorted(scores.select("id", "annotator", "target", "tag").rows()) == sorted(
        (w,) * 4 for w in words
    )


def test_spaces_brackets_and_quotes_give_valid_rdf_and_come_back_as_typed(store):
    scores = scored(store, table('Ann Lee,SK-A-1718 (verso),"12"" <pipe>",accept'))
    assert scores.row(0)[1:4] == ("Ann Lee", "SK-A-1718 (verso)", '12" <pipe>')
    store.export("out.nt", include_personal=True)
    assert store.validate("out.nt").conforms


def test_spellings_of_a_tag_are_one_term_and_each_is_exported_as_typed(store):
    path = table("ann,p1,Tulip,", "bob,p1,tulip ,", "cy,p1,TULIP,")
    assert said(evidence_in(path), "term") == ["tulip"] * 3
    assert sorted(scored(store, path)["tag"]) == ["TULIP", "Tulip", "tulip"]


def test_anonymous_tags_share_no_reputation(store):
    path = table(*(f",p{n},bird,accept" for n in range(5)), ",p9,car,", "ann,p8,bus,")
    assert assembled(path).notes == [
        "tags.csv, row 2 and 5 more: No annotator is given, "
        "so it is anonymous and shares no reputation."
    ]
    trust = dict(scored(store, path, method="reputation").select("tag", "trust").rows())
    assert trust["car"] == trust["bus"]


def test_annotators_that_differ_only_in_case_are_pointed_out():
    assert "'Ann' and 'ann'" in assembled(table("ann,p1,a,", "Ann,p1,a,")).notes[0]


def test_a_row_with_no_tag_is_kept_and_reported(store):
    report = store.import_files(table("ann,p1,bird,", "ann,p2,,"))
    assert (report.files[0].annotations, report.files[0].unscorable) == (2, 1)
    assert "row 3" in report.notes[0]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("ann,,bird,accept,", "target is empty"),
        ("ann,p1,bird,acept,", "'acept'"),
        ("ann,p1,bird,accept,2024-02-30", "'2024-02-30'"),
        ("ann,p1,bird,big,accept,2024-03-01", "more cells"),
        ('ann,p1,"bird,accept,', "not closed"),
        ("ann,p1", "ends before its tag"),
    ],
)
def test_one_bad_row_in_ten_thousand_imports_nothing(store, bad, cause):
    rows = [f"ann,p{n},bird,accept,2024-03-01" for n in range(10_000)]
    rows[7_000] = bad
    with pytest.raises(InputError, match=f"tags.csv, row 7002: .*{cause}"):
        store.import_files(
            table("bob,p1,car,", name="good.csv"), table(*rows, header=f"{HEADER},time")
        )
    assert not Path(store.location).exists()


def test_rows_of_a_workbook_are_numbered_as_it_shows_them():
    rows = [[], [], [None, *CLEAN[0]], [None, "ann", "p1", "bird"], [], [None, "ann", None, "x"]]
    with pytest.raises(InputError, match="row 6: the target"):
        assembled(write("tags.xlsx", workbook(Tags=rows)))


def test_cells_of_a_workbook_are_read_as_they_look():
    rows = [
        ["id", "annotator", "target", "tag", "verdict", "date", "time"],
        [1, 7, 1718, 1.5, True, datetime(2024, 3, 4), time(10, 30)],
    ]
    evidence = evidence_in(write("tags.xlsx", workbook(Tags=rows)))
    assert said(evidence, "id", "annotator", "target", "tag", "right", "time") == [
        ("1", "7", "1718", "1.5", True, datetime(2024, 3, 4, 10, 30, tzinfo=UTC))
    ]


def test_tab_separated_values_need_no_quoting():
    path = write("tags.tsv", 'annotator\ttarget\ttag\nann\tp1\t"Night Watch" copy\n')
    assert said(evidence_in(path), "tag") == ['"Night Watch" copy']


@pytest.mark.parametrize(
    ("header", "flag"),
    [
        ("user,object,label,keyword", "--column tag=label"),
        ("user,worker,object,label", "--column annotator=user"),
        ("user,subject,remark,other", "--column target=subject"),
        ("annotator,target,tag,Tag", "--column tag=tag"),
        ("wie,object,label,x", "--column annotator=NAME"),
        ("annotator,target,woord,verdict", "--column tag=NAME"),
    ],
)
def test_a_header_that_is_unknown_or_could_mean_two_things_asks_for_column(header, flag):
    with pytest.raises(InputError, match=flag):
        assembled(table("a,b,c,accept", header=header))


def test_columns_can_be_chosen_or_left_out():
    path = table("ann,p1,bird,owl,soon", header="Wie,Object,Label,Keyword,Time")
    chosen = {"annotator": "wie", "tag": "Keyword", "time": ""}
    assert said(evidence_in(path, columns=chosen)) == [("ann", "p1", "owl")]
    with pytest.raises(InputError, match="no column 'Tijd'"):
        assembled(table("ann,p1,bird,"), columns={"time": "Tijd"})
    with pytest.raises(InputError, match="'colour' is no role"):
        assembled(path, columns={"colour": "Wie"})


def test_a_column_with_a_roles_header_and_other_content_is_reported_as_unused(store):
    path = table(
        "ann,p1,bird,12,16,high,c. 1650", header="user,object,tag,start,end,confidence,date"
    )
    [read] = store.import_files(path, dry_run=True).files[0].tables
    assert sorted(read.others) == ["confidence", "date", "end", "start"]


def test_a_runs_decisions_are_not_taken_for_reviews():
    path = table("ann,p1,bird,0.9,0.9,accept", header="annotator,target,tag,belief,trust,decision")
    assert evidence_in(path).reviews.is_empty()


def test_one_id_for_two_annotations_is_refused():
    with pytest.raises(InputError, match="rows 2 and 4: the id 'a1'"):
        assembled(
            table("a1,ann,p1,bird", "a2,ann,p1,x", "a1,ann,p1,car", header="id,user,item,tag")
        )


def test_times_and_sittings_become_activities(store):
    header = "user,video,tag,Start time,End time,game,typing_ms,media time"
    rows = [
        "ann,v1,bird,2024-03-01 10:00:00,2024-03-01 10:00:04,g1,,1:02.5",
        "ann,v1,car,,,g1,1500,70",
    ]
    path = table(*rows, header=header)
    assert said(evidence_in(path), "tag", "typing_ms", "media_ms", "sitting") == [
        ("bird", 4000, 62_500, "g1"),
        ("car", 1500, 70_000, "g1"),
    ]
    store.import_files(path)
    assert store.query("""ASK { ?tag a prov:Entity ; oa:bodyValue "bird" ; prov:wasGeneratedBy
        [ a prov:Activity ; prov:startedAtTime "2024-03-01T10:00:00Z"^^xsd:dateTime ] }""")


def test_a_table_of_reviews_refers_to_annotations_by_id():
    tags = table("a1,ann,p1,bird", header="id,annotator,target,tag")
    header = "id,Annotation ID,User,Verdict,Date,pick"
    reviews = table("r1,a1,rev,yes,2024-03-13,audit", header=header, name="reviews.csv")
    assert evidence_in(reviews, tags).reviews.select(
        "annotation", "reviewer", "value", "pick", "time"
    ).rows() == [("a1", "rev", 1, "audit", datetime(2024, 3, 13, tzinfo=UTC))]


def test_profiles_become_foaf_with_consent(store):
    header = "User,Name,E-mail,Age,Interests,Country,Consent to publish"
    store.import_files(
        table("ann,Ann Lee,ann@example.org,34,birds; prints,NL,Yes", "bob,,,,,,no", header=header)
    )
    assert store.query("""ASK { <https://example.org/trust/agent/ann> a foaf:Person ;
        foaf:name "Ann Lee" ; foaf:mbox <mailto:ann@example.org> ; foaf:age 34 ;
        foaf:topic_interest "birds", "prints" ; <https://example.org/trust/term/country> "NL" ;
        tg:consentsToPublish true .
        <https://example.org/trust/agent/bob> tg:consentsToPublish false }""")


def test_consent_that_is_neither_yes_nor_no_is_refused():
    with pytest.raises(InputError, match="row 2: the consent 'ask me'"):
        assembled(table("ann,ask me", header="annotator,consent"))


def test_a_catalogue_is_metadata_though_it_has_a_creator_and_a_subject():
    path = table("p1,Tulips,Marrel,flowers; vases", header="Object number,Title,Creator,Subject")
    evidence = evidence_in(path)
    assert evidence.annotations.is_empty()
    assert {"Tulips", "Marrel", "flowers", "vases"} < set(
        evidence.background.metadata(["p1"])["value"]
    )


def test_any_table_can_be_read_as_text():
    found = read_table(
        write("t.csv", "Notes\n\nrecord;text\n1; Paris \n\n2;\n"), ["record", "text"]
    )
    assert found.cells.rows() == [("1", "Paris"), ("2", None)]
    assert found.numbers.to_list() == [4, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\x00\x00\x00", "is not text"),
        (gzip.compress(b"annotator,target,tag\n" * 99)[:-9], "cannot be unpacked"),
        (parquet()[:-20], "Parquet"),
        (b"\xd0\xcf\x11\xe0 cut", "workbook"),
    ],
    ids=range(5),
)
def test_a_damaged_file_is_refused_by_name(content, cause):
    with pytest.raises(InputError, match=f"tags.csv .*{cause}"):
        assembled(write("tags.csv", content))


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_of_any_types_are_read_as_a_file_would_be(library):
    frame = library.DataFrame(
        {
            "annotator": [7, 8, None],
            "target": [1.0, 1.0, 2.5],
            "tag": ["bird", "owl", "car"],
            "time": [datetime(2024, 3, 1, 10), None, datetime(2024, 3, 2)],
            "verdict": [True, None, False],
            "other": [[1], [2], [3]],
        }
    )
    rows = ["7,1,bird,true,2024-03-01 10:00", "8,1,owl,,", ",2.5,car,false,2024-03-02"]
    from_file = evidence_in(table(*rows, header=f"{HEADER},time"))
    raw, given = raw_evidence(frame)
    assert given["tag"].to_list() == ["bird", "owl", "car"]
    assert sorted(raw.annotations.rows()) == sorted(
        from_file.annotations[raw.annotations.columns].rows()
    )
    assert sorted(raw.reviews["value"]) == [-1, 1]


def test_a_pandas_column_of_mixed_types_is_text():
    frame = pd.DataFrame(
        {"annotator": [1, "ann", None], "target": "p1", "tag": pd.Categorical(list("abc"))}
    )
    assert raw_evidence(frame)[1]["annotator"].to_list() == ["1", "ann", None]
