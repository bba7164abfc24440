"""Logins, other sites, foreign hosts, and the public view."""

import json

import psutil
import pytest

from tests.support import run
from tests.web.support import BASE, eventually, served_by_command, serving

EVERYTHING = {"query": "CONSTRUCT WHERE { ?s ?p ?o }"}
VERDICT = {"annotation": "t20", "verdict": "accept"}
WRITES = ["/review", "/review/undo", "/annotation", "/rate", "/api/reviews"]
MANAGING = ["/import", "/score", "/reviewers", "/reviewers/revoke", "/api/annotations"]


@pytest.mark.parametrize("token", [None, "tg_wrong"])
def test_nothing_of_the_store_is_read_or_written_without_a_login(workbench, token):
    client = workbench.client(token)
    for path in (
        "/",
        "/review",
        "/sparql",
        "/api/scores",
        "/reconcile",
        "/trust/agent/volunteer-1",
    ):
        assert client.get(path).status_code == 401, path
    for path in (*WRITES, *MANAGING, "/sparql"):
        assert client.post(path).status_code == 401, path
    assert client.get("/login", params={"token": token}).status_code == 401


def test_an_open_path_opens_nothing_behind_it(scored, tmp_path):
    (tmp_path / "more.ttl").write_text('<ontology-notes> <urn:p> "private" . <login/x> <urn:p> 1 .')
    scored.import_files(tmp_path / "more.ttl")
    with serving(scored) as running:
        for path in ("/ontology-notes", "/login/x"):
            assert running.client().get(path).is_success
            assert running.client(None).get(path).status_code == 401


def test_a_link_sets_a_cookie_that_scripts_and_other_sites_cannot_use(workbench):
    client = workbench.client(None)
    cookie = client.get(workbench.link).headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=lax" in cookie
    assert client.get("/").is_success
    assert "access-control-allow-origin" not in client.get("/api/scores").headers
    for foreign in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/api/reviews", json=VERDICT, headers=foreign).status_code == 403
        assert client.get("/sparql", params=EVERYTHING, headers=foreign).status_code == 401
    client.post("/logout")
    assert client.get("/").status_code == 401


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("127.0.0.1", 200),
        ("[::1]:8000", 200),
        ("Data.Museum.Example", 200),
        ("other.example", 400),
        ("localhost.other.example:80", 400),
        ("other.example/@localhost", 400),
        ("", 400),
    ],
)
def test_only_its_own_names_are_answered(workbench, public, host, status):
    for running in (workbench, public):
        assert running.client().get("/", headers={"Host": host}).status_code == status


def test_a_token_signs_its_reviews_until_it_is_revoked(scored):
    where = ("--store", scored.location)
    with serving(scored) as running:
        token = run("token", "add", "reviewer-1", *where).stdout.strip()
        client = running.client(token)
        forged = VERDICT | {"reviewer": "somebody-else"}
        assert client.post("/api/reviews", json=forged).status_code == 201
        [review] = client.get("/api/explanation", params={"id": "t20"}).json()["reviews_since"]
        assert review["reviewer"] == "reviewer-1"
        assert {client.post(path, json={}).status_code for path in MANAGING} == {403}
        files = scored._store.folder.glob("tokens/*")
        assert not any(token in f"{path} {path.read_text()}" for path in files)
        listed = json.loads(run("token", "list", "--format", "json", *where).stdout)
        assert listed == [{"reviewer": "reviewer-1", "manager": False}]

        running.client().post("/reviewers/revoke", data={"reviewer": "reviewer-1"})
        assert client.post("/api/reviews", json=VERDICT).status_code == 401


def test_the_public_view_has_no_people_and_takes_no_write(public, workbench):
    private = workbench.client().get("/sparql", params=EVERYTHING).text
    shown = public.client().get("/sparql", params=EVERYTHING).text
    for personal in ("volunteer-1", "secret@"):
        assert personal in private
        assert personal not in shown
    client = public.client()
    assert client.get("/api/score", params={"id": "t1"}).json()["annotator"].startswith("person-")
    for path in ("/trust/agent/volunteer-1", "/annotators", "/review", "/api/explanation?id=t1"):
        assert client.get(path).status_code == 404, path
    assert {client.post(path).status_code for path in (*WRITES, *MANAGING)} == {405}


def test_the_public_view_follows_the_store_and_forgets_whoever_is_erased(scored, tmp_path):
    def has(text):
        answer = running.client().get("/sparql", params=EVERYTHING)
        return text in answer.text if answer.is_success else None

    (tmp_path / "more.csv").write_text("annotator,target,tag\nleaver,print-1,zebrafinch\n")
    with served_by_command(scored.location, "--public") as (running, process):
        assert has("zebrafinch") is False
        scored.import_files(tmp_path / "more.csv")
        eventually(lambda: has("zebrafinch"))

        server = psutil.Process(process.pid)
        private = str(scored._store.folder / "snapshots")
        opened = [[file.path for file in one.open_files()] for one in (server, *server.children())]
        querying = [paths for paths in opened if any("/public/" in path for path in paths)]
        assert querying
        assert not any(path.startswith(private) for paths in querying for path in paths)

        scored.erase("leaver")
        assert not has("zebrafinch")
        eventually(lambda: has(f"{BASE}annotation/t1"))
        assert has("zebrafinch") is False
    files = (path for path in scored._store.folder.rglob("*") if path.is_file())
    assert not any(b"zebrafinch" in path.read_bytes() for path in files)
