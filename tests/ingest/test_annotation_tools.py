"""The JSON of annotation tools."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyoxigraph as ox
import pytest

from tests.ingest.support import (
    EX,
    annotation,
    as_json,
    assembled,
    evidence_in,
    said,
    stored_evidence,
    table,
    triples_in,
    write,
)
from tests.support import shared
from trustgraph.errors import InputError
from trustgraph.ingest import read_graph
from trustgraph.ingest.graphs import jsonld
from trustgraph.store import Settings

W3C = "http://www.w3.org/ns/anno.jsonld"
TOOLS = [
    "annotorious",
    "europeana",
    "hypothesis",
    "iiif2",
    "iiif3",
    "mirador",
    "recogito",
    "w3c-model",
]
MINTER = Settings().minter


def count_in(value):
    """Objects that have a target or call themselves an annotation, straight from the JSON."""
    if isinstance(value, list):
        return sum(map(count_in, value))
    if not isinstance(value, dict):
        return 0
    is_one = "target" in value or "on" in value or value.get("type") == "Annotation"
    return is_one + sum(count_in(member) for key, member in value.items() if key != "@context")


@pytest.mark.parametrize("tool", TOOLS)
def test_every_real_file_gives_as_many_annotations_as_its_json_holds(tool):
    for path in shared(f"web-annotations/{tool}").iterdir():
        assert evidence_in(path).counts.annotations == count_in(json.loads(path.read_text())), path


def test_many_files_in_one_command_are_an_import_each(store):
    folder = shared("web-annotations/w3c-model")
    examples = list(folder.glob("anno*.json"))
    store.import_files(*examples)
    assert store.status()["annotations"] == len(examples) == len(store.imports())


def official(name):
    found = json.loads(shared(f"web-annotations/contexts/{name}").read_text())["@context"]
    return found[0] if isinstance(found, list) else found


def meaning(context, term):
    definition = context[term]
    iri = definition if isinstance(definition, str) else definition["@id"]
    prefix, _, name = iri.partition(":")
    return context[prefix] + name if prefix in context else iri


@pytest.mark.parametrize(
    ("name", "read_as_w3c"),
    [
        ("anno.jsonld", []),
        ("iiif-presentation-2.json", []),
        ("iiif-presentation-3.json", ["schema", "selector", "start"]),
    ],
)
def test_our_context_means_by_each_term_what_the_official_ones_do(name, read_as_w3c):
    ours, theirs = jsonld.context(), official(name)
    common = ours.keys() & theirs.keys() - {"@version"}
    assert len(common) > 30
    assert sorted(t for t in common if meaning(ours, t) != meaning(theirs, t)) == read_as_w3c


def canonical(quads):
    dataset = ox.Dataset(quads)
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return dataset


def test_the_w3c_examples_give_the_graph_that_the_official_context_gives():
    # These three have classes that the official context lacks.
    lacking = {"anno39.json", "anno40.json", "anno41.json"}
    for path in shared("web-annotations/w3c-model").glob("anno*.json"):
        if path.name not in lacking:
            text = json.dumps(json.loads(path.read_text()) | {"@context": official("anno.jsonld")})
            ours = "".join(f"{s} {p} {o} .\n" for s, p, o in read_graph(path, MINTER).iter_rows())
            expected = canonical(ox.parse(text, ox.RdfFormat.JSON_LD))
            assert canonical(ox.parse(ours, ox.RdfFormat.N_TRIPLES)) == expected, path


@pytest.fixture
def server():
    """A local server that records what is asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_no_context_is_ever_fetched_or_opened(store, server):
    address, asked = server
    misleading = as_json({"@context": {"target": f"{EX}other"}}, "context.json").resolve().as_uri()
    contexts = [
        *(None, W3C, "http://iiif.io/api/presentation/3/context.json", misleading),
        [W3C, f"{address}/a"],
        {"@version": 1.1, "@import": f"{address}/b"},
        {"Annotation": {"@id": "oa:Annotation", "@context": f"{address}/c"}},
    ]
    nodes = [annotation(f"a{n}", **{"@context": context}) for n, context in enumerate(contexts)]
    report = store.import_files(as_json(nodes))
    assert said(stored_evidence(store), "target", "tag") == [("p1", "bird")] * len(nodes)
    assert asked == []
    assert f"{address}/a was not fetched" in " ".join(report.notes)


def test_names_and_odd_ids_are_kept_as_typed():
    nodes = [annotation(id_, creator="bob") for id_ in ("a1", "#a2", "a 3", f"{EX}a 4", 5, None)]
    evidence = evidence_in(as_json(nodes))
    assert said(evidence) == [("bob", "p1", "bird")] * 6
    assert {"a1", "#a2", "a 3", f"{EX}a 4", "5"} < set(said(evidence, "id"))


def test_a_name_in_json_is_the_same_person_artefact_and_annotation_as_in_a_table():
    review = annotation("r1", "accept", "a2", motivation="assessing")
    tags = as_json([annotation(creator="Ann Lee", target="p 1"), review])
    evidence = evidence_in(tags, table("a2,Ann Lee,p 1,owl", header="id,annotator,target,tag"))
    assert (evidence.counts.annotators, evidence.counts.targets) == (1, 1)
    assert said(evidence, "id", "accepts") == [("a1", 0), ("a2", 1)]


def test_keys_that_no_context_has_are_kept():
    found = triples_in(as_json(annotation(**{"my key": "kept", "body": "x"})))
    assert (f"<{MINTER.base}term/my%20key>", '"kept"') in {row[1:] for row in found}


def test_an_inline_context_has_the_last_word():
    context = {
        "ex": EX,
        "name": "ex:title",
        "source": "ex:origin",
        "see": {"@id": "ex:see", "@type": "@id"},
    }
    node = {
        "@context": context,
        "@id": "ex:p1",
        "name": "Tulips",
        "source": "gift",
        "see": "ex:a b",
    }
    assert {row[1:] for row in triples_in(as_json(node))} == {
        (f"<{EX}title>", '"Tulips"'),
        (f"<{EX}origin>", '"gift"'),
        (f"<{EX}see>", f"<{EX}a%20b>"),
    }


def test_each_body_is_credited_to_its_own_creator():
    bodies = [
        {"value": "bird", "purpose": "tagging", "creator": {"name": "Ann Lee"}},
        {"value": "owl", "purpose": "tagging", "creator": f"{EX}bob"},
    ]
    again = annotation("a2", [bodies[0]], "p2")
    evidence = evidence_in(as_json([annotation(body=bodies), again]))
    assert said(evidence) == [
        ("Ann Lee", "p1", "bird"),
        ("Ann Lee", "p2", "bird"),
        (f"{EX}bob", "p1", "owl"),
    ]
    assert (evidence.counts.annotations, evidence.counts.annotators) == (2, 2)


def test_blank_node_labels_that_each_annotation_uses_again_do_not_merge_bodies():
    nodes = [annotation(f"a{n}", {"@id": "_:b0", "chars": f"boat{n}"}) for n in range(3)]
    assert said(evidence_in(as_json(nodes)), "id", "tag") == [
        (f"a{n}", f"boat{n}") for n in range(3)
    ]


def test_selectors_hung_on_one_canvas_stay_with_their_annotations():
    targets = [{"id": f"{EX}c", "selector": {"value": f"xywh={n},0,9,9"}} for n in range(2)]
    evidence = evidence_in(as_json([annotation(f"a{n}", target=t) for n, t in enumerate(targets)]))
    assert said(evidence, "target", "part") == [(f"{EX}c", f"xywh={n},0,9,9") for n in range(2)]


@pytest.mark.parametrize(
    "target",
    [
        f"{EX}film#t=62.5,70",
        {"source": f"{EX}film", "selector": {"type": "FragmentSelector", "value": "t=npt:1:02.5"}},
        {"source": f"{EX}film", "selector": {"type": "PointSelector", "t": 62.5}},
    ],
)
def test_a_media_fragment_gives_the_time_in_the_film(target):
    evidence = evidence_in(as_json(annotation(target=target)))
    assert said(evidence, "target", "media_ms") == [(f"{EX}film", 62_500)]


def test_what_cannot_be_scored_is_counted(store):
    painting = annotation("a2", {"id": f"{EX}scan.jpg", "type": "Image"}, motivation="painting")
    page = {"type": "AnnotationPage", "items": [annotation(), painting, annotation("a3", None)]}
    manifest = {"type": "Manifest", "label": {"en-GB": ["Book"]}, "items": [{"items": [page]}]}
    [file] = store.import_files(as_json(manifest)).files
    assert (file.annotations, file.unscorable) == (3, 2)
    assert store.query('ASK { ?manifest rdfs:label "Book"@en-gb }')


def test_hypothesis_tags_and_notes_are_bodies_and_a_reply_is_neither_tag_nor_review():
    common = {"uri": f"{EX}page", "user": "acct:ann@example.org", "target": [{}]}
    rows = [
        {"id": "h1", "text": "See this", "tags": ["web"], **common},
        {"id": "h2", "text": "yes", "tags": [], "references": ["h1"], **common},
    ]
    evidence = evidence_in(as_json({"total": 2, "rows": rows}))
    assert said(evidence, "tag", "motivation") == [("See this", "commenting"), ("web", "tagging")]
    assert (evidence.counts.annotations, evidence.counts.unscorable, evidence.counts.reviews) == (
        2,
        1,
        0,
    )


def test_an_annotation_among_the_bodies_of_another_is_read_too():
    outer = annotation(body=[{"value": "bird"}, annotation("a2", "owl", "p2")])
    assert {("p1", "bird"), ("p2", "owl")} < set(said(evidence_in(as_json(outer)), "target", "tag"))


def test_annotations_may_come_a_line_each():
    lines = "".join(json.dumps(annotation(f"a{n}")) + "\n" for n in range(3))
    assert evidence_in(write("tags.jsonl", lines)).counts.annotations == 3


def test_one_id_twice_in_a_file_is_one_annotation_or_a_refusal():
    assert triples_in(as_json([annotation()] * 2)) == triples_in(as_json(annotation(), "one.json"))
    with pytest.raises(InputError, match="the id 'a1' is given to two different"):
        assembled(as_json([annotation(), annotation(body="owl")]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"target": "p1", "bodyValue": "a", "bodyValue": "b"}', "'bodyValue' twice"),
        ('{"target": "p1", "bodyValue": "cut \\ud83d"}', "half of a character"),
        ('{"@context": {"a": 5}, "a": 1}', "not valid JSON-LD"),
    ],
)
def test_json_that_would_lose_something_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        assembled(write("data.json", text))
