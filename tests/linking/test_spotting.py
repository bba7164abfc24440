import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.linking.conftest import KB, linked, local
from trustgraph.errors import InputError


def spotted(store, text, **columns):
    links = store.link(pl.DataFrame({"text": [text], **columns}), running_text=True).links
    assert [text[start:end] for start, end in links["start", "end"].rows()] == list(links["text"])
    return list(zip(links["text"], local(links["entity"]), strict=True))


def test_the_longest_match_wins_and_offsets_count_code_points(world):
    assert spotted(world, "🥁 Two bass drums, and a bass, came to St. Étienne.") == [
        ("bass drums", "bass-drum"),
        ("bass", "bass"),
        ("St. Étienne", "etienne"),
    ]


def test_a_match_does_not_cross_a_sentence(world):
    assert spotted(world, "She plays bass. Drums bore her.") == [
        ("bass", "bass"),
        ("Drums", "drum"),
    ]


def test_a_name_needs_its_capital_unless_the_text_has_none(world):
    assert spotted(world, "A lyon and a dallas.") == []
    assert spotted(world, "we drove to dallas") == [("dallas", "dallas")]


def test_the_end_of_a_longer_name_is_not_linked(world):
    assert spotted(world, "A portrait of Mary Dallas at the Royal Organ.") == []
    assert spotted(world, "Still Life with Old Drum") == [("Drum", "drum")]


def test_running_text_uses_only_labels_in_its_language(world):
    assert spotted(world, "an orgel", language="en") == []
    assert spotted(world, "een orgel", language="nl") == [("orgel", "organ")]


def test_chinese_needs_no_spaces(world):
    assert spotted(world, "她弹琵琶很好") == [("琵琶", "pipa")]


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(["bass", "drum", " ", " ", ". ", "é", "\n", "İ", "-"]), max_size=14)
)
def test_spots_never_overlap(world, pieces):
    frame = pl.DataFrame({"text": ["x " + "".join(pieces)]})
    spotted(world, frame["text"][0])
    offsets = [
        end
        for row in world.link(frame, running_text=True).links["start", "end"].rows()
        for end in row
    ]
    assert offsets == sorted(offsets)


def test_tags_combine_in_any_order_within_their_segment(world):
    tags = ("drum", "organ", "bass", "bass", "pan", "de", "flûte")
    found = linked(world, *tags, source="user", segment=list("1112333"))
    assert found == ["bass-drum", "organ", "bass-drum", "bass", *["pan-flute"] * 3]


VTT = """WEBVTT

NOTE Dallas is no cue

intro
00:01.000 --> 00:04.500 align:start
<v Guide>We left <i>Dallas</i> &amp; came
to Paris.

00:02:00.000 --> 00:02:03.000
Later we saw Paris.
"""
SRT = (
    "1\r\n00:00:01,000 --> 00:00:04,500\r\n{\\an8}We left <i>Dallas</i> & came\r\nto Paris.\r\n\r\n"
    "2\r\n00:02:00,000 --> 00:02:03,000\r\nLater we saw Paris.\r\n"
)


@pytest.mark.parametrize(("name", "content"), [("film.vtt", VTT), ("film.srt", SRT)])
def test_timed_text_is_linked_segment_by_segment(world, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    result = world.link(tmp_path / name)
    assert result.added == 0
    assert result.links["id", "entity", "start"].rows() == [
        ("t=1.0,4.5", f"{KB}dallas", 8),
        ("t=1.0,4.5", f"{KB}paris-tx", 25),
        ("t=120.0,123.0", f"{KB}paris", 13),
    ]


def test_a_broken_cue_is_refused_with_its_line(world, tmp_path):
    (tmp_path / "film.vtt").write_text("WEBVTT\n\n00:01 --> 00:04\nParis\n")
    with pytest.raises(InputError, match=r"film\.vtt, line 3"):
        world.link(tmp_path / "film.vtt")
