"""Verdicts and annotations over HTTP: who gets what, and that none is lost."""

import itertools
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil

from tests.remote import servers
from tests.support import command, program
from tests.web.support import BASE, TAGS, eventually, served_by_command, serving
from trustgraph import TrustStore
from trustgraph.publishing import inbox
from trustgraph.publishing.reviews import Review

GIVEN = """SELECT ?reviewer ?annotation ?verdict {
  ?review oa:motivatedBy oa:assessing ; dcterms:creator ?reviewer ; oa:hasTarget ?annotation ;
          oa:hasBody/skos:prefLabel ?verdict }"""


def stored(location):
    rows = TrustStore(location).query(GIVEN).rows()
    return [tuple(value.rpartition("/")[2] for value in row) for row in rows]


def offered(page):
    found = re.search(r'name="id" value="([^"]*)"', page.text)
    return found and found[1]


def test_eight_reviewers_an_import_and_a_kill_lose_no_acknowledged_verdict(scored, tmp_path):
    rows = "".join(f"volunteer-9,other-{n},tag-{n}\n" for n in range(5000))
    (tmp_path / "more.csv").write_text(f"annotator,target,tag\n{rows}")
    tokens = {f"reviewer-{n}": scored.token_add(f"reviewer-{n}") for n in range(8)}
    acknowledged = []

    def review(reviewer):
        client = running.client(tokens[reviewer])
        with suppress(httpx.TransportError):
            for n in itertools.count():
                verdict = {"annotation": f"t{n % 60}", "verdict": ("accept", "reject")[n % 7 % 2]}
                client.post("/api/reviews", json=verdict).raise_for_status()
                acknowledged.append((reviewer, *verdict.values()))

    with served_by_command(scored.location) as (running, process), ThreadPoolExecutor(8) as pool:
        reviewing = pool.map(review, tokens)
        importing = subprocess.Popen(
            command("import", tmp_path / "more.csv", "--store", scored.location)
        )
        eventually(lambda: any(entry.kind == "review" for entry in scored._store.entries()))
        eventually(lambda: len(inbox.waiting(scored._store)))
        children = psutil.Process(process.pid).children()
        process.kill()
        list(reviewing)
        assert importing.wait() == 0
    found = stored(scored.location)
    assert {reviewer for reviewer, *_ in acknowledged} == set(tokens)
    assert Counter(acknowledged) <= Counter(found)
    assert len(found) <= len(acknowledged) + len(tokens)
    assert scored.status()["annotations"] == 5060
    eventually(lambda: not any(map(is_at_work, children)))


def is_at_work(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_a_crash_between_settling_and_emptying_the_inbox_neither_doubles_nor_drops(scored):
    scored.post_reviews([Review("t20", "accept", "reviewer-1")])
    path = scored._store.folder / "inbox.sqlite"
    before = path.read_bytes()
    scored.settle()
    path.write_bytes(before)
    scored.post_reviews([Review("t21", "reject", "reviewer-1")])
    scored.settle()
    assert sorted(stored(scored.location)) == [
        ("reviewer-1", "t20", "accept"),
        ("reviewer-1", "t21", "reject"),
    ]


def test_a_verdict_does_not_wait_for_a_writer_and_erasing_reaches_the_inbox(scored):
    token = scored.token_add("leaver")
    with serving(scored) as running:
        with scored._store.locked():
            client = running.client(token)
            assert client.post("/review", data={"id": "t20", "verdict": "accept"}).is_success
            scored.erase("leaver")
        assert client.get("/").status_code == 401
    files = (path for path in scored._store.folder.rglob("*") if path.is_file())
    assert not any(b"leaver" in path.read_bytes() for path in files)


def test_reviewers_get_different_items_never_their_own_and_none_twice(scored):
    tokens = [scored.token_add(name) for name in ("volunteer-0", "reviewer-1")]
    with serving(scored) as running:
        clients = [running.client(token) for token in tokens]
        seen = [offered(client.get("/review")) for client in clients]
        assert seen[0] != seen[1]
        id_, seen = seen[0], []
        while id_:
            seen.append(id_)
            id_ = offered(clients[0].post("/review", data={"id": id_, "verdict": "unsure"}))
    assert len(seen) == len(set(seen)) > 10
    assert not any(int(id_[1:]) % 4 == 0 for id_ in seen)


def test_a_list_of_verdicts_is_taken_whole_or_not_at_all(scored):
    good = {"annotation": "t20", "verdict": "accept"}
    with serving(scored) as running:
        client = running.client()
        for bad, status in (({"annotation": "nothing"}, 404), ({"verdict": "splendid"}, 400)):
            assert client.post("/api/reviews", json=[good, good | bad]).status_code == status
        assert client.post("/api/reviews", json=[]).status_code == 400
    assert stored(scored.location) == []


def test_what_is_posted_is_scored_in_the_background_with_the_last_options(scored):
    annotation = {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "type": "Annotation",
        "creator": f"{BASE}agent/volunteer-1",
        "bodyValue": "heron",
        "target": f"{BASE}artefact/print-1",
    }
    with serving(scored) as running:
        client = running.client()
        [id_] = client.post("/api/annotations", json=annotation).json()["ids"]
        assert client.post("/api/reviews", json={"annotation": id_, "verdict": "reject"}).is_success
        assert client.post("/api/annotations", json={"type": "Annotation"}).status_code == 400
        eventually(
            lambda: client.get("/api/score", params={"id": id_}).json().get("decision") == "reject"
        )
    options = scored.summary().options
    assert (options.method, options.precision) == ("reputation", 0.8)


def test_an_upload_stays_in_its_folder_and_within_its_limit(store, tmp_path):
    with serving(store) as running:
        client = running.client()
        answer = client.post("/import", files={"files": (f"{tmp_path}/../odd.csv", b"a,b\n1,2\n")})
        assert answer.status_code == 400
        assert answer.json()["detail"].startswith("odd.csv")
        assert client.post("/import", files={"files": ("..", b"a")}).status_code == 400
        unannounced = (b" " * 2**20 for _ in range(17))
        headers = {"Content-Type": "application/json"}
        assert (
            client.post("/api/annotations", content=unannounced, headers=headers).status_code == 413
        )
    assert not store.status()["annotations"]


def test_it_serves_a_remote_store(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUSTGRAPH_HOME", str(tmp_path / "data"))
    (tmp_path / "tags.csv").write_text(TAGS)
    with servers.oxigraph(program("oxigraph"), tmp_path) as url:
        store = TrustStore(url)
        store.import_files(tmp_path / "tags.csv")
        store.score(method="reputation")
        with serving(store) as running:
            client = running.client()
            id_ = offered(client.get("/review"))
            assert client.post("/review", data={"id": id_, "verdict": "accept"}).is_success
            for path in ("/", f"/annotation?id={id_}", "/topic?name=owl", "/trust/annotation/t1"):
                assert client.get(path).is_success, path
            rows = client.get("/sparql", params={"query": GIVEN}).json()["results"]["bindings"]
            assert len(rows) == 1
        with serving(store, public=True) as running:
            score = running.client().get("/api/score", params={"id": "t1"}).json()
            assert score["annotator"].startswith("person-")
