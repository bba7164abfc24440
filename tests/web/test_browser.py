"""The workbench in Chromium."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.web.support import BASE, TAGS, serving
from trustgraph import TrustStore

expect.set_options(timeout=30_000)

HOSTILE = "<img src=x onerror=alert(1)>\"'</textarea><script>alert(2)</script>"


def shown_id(page):
    return page.locator("[name=id]").input_value()


def press(page, key):
    """Press a key, and wait for the screen that answers it."""
    page.locator("main > *").first.evaluate("old => old.dataset.old = true")
    page.keyboard.press(key)
    expect(page.locator("[data-old]")).to_have_count(0)


def verdicts_by(store, reviewer):
    store.settle()
    store.score(method="reputation")
    reviews = store._scores().reviews.filter(pl.col("reviewer") == reviewer, pl.col("value") != 0)
    return dict(reviews.select("annotation", "verdict").iter_rows())


def test_a_curator_uploads_scores_reviews_by_keyboard_and_undoes(page, store, tmp_path):
    (tmp_path / "tags.csv").write_text(TAGS.replace("reject", "dubious"))
    with serving(store, reviewer="curator-1") as running:
        page.goto(running.link)
        page.get_by_role("link", name="Upload annotations").click()
        page.locator("[type=file]").set_input_files(tmp_path / "tags.csv")
        page.get_by_role("button", name="Import and score").click()
        expect(page.get_by_role("alert")).to_contain_text("dubious")
        assert not store.status()["annotations"]

        page.get_by_text("other names").click()
        page.get_by_label("Verdicts that accept").fill("accept")
        page.get_by_label("Verdicts that reject").fill("dubious")
        page.get_by_role("button", name="Import and score").click()
        expect(page.locator("main")).to_contain_text("60 annotations of 10 artefacts")

        page.get_by_role("link", name="Start reviewing").click()
        first = shown_id(page)
        expect(page.locator(".trust")).to_have_count(0)
        trust = store.explain(first)["trust"]
        press(page, "a")
        expect(page.locator(".trust")).to_have_text(f"{trust:.2f}")
        second = shown_id(page)
        press(page, "r")
        third = shown_id(page)
        press(page, "a")
        assert len({first, second, third, shown_id(page)}) == 4

        press(page, "z")
        assert shown_id(page) == third
        press(page, "z")
        assert shown_id(page) == second
        expect(page.locator(".trust")).to_have_count(0)
        press(page, "a")
    assert verdicts_by(store, "curator-1") == {first: "accept", second: "accept"}


def test_a_verdict_that_was_not_saved_says_so_and_keeps_the_item(page, scored):
    with serving(scored) as running:
        page.goto(running.link)
        page.goto(f"{running.address}/review")
        before = shown_id(page)
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("may not be saved")
    assert shown_id(page) == before


def test_a_rater_types_codes_sees_progress_and_jumps_to_what_is_missing(page, scored):
    campaign = scored.campaign()
    links = {
        "record": ["print-0", "print-1", "print-2"],
        "property": ["dc:title"] * 3,
        "entity": [f"{BASE}concept/tulip"] * 3,
        "confidence": [1.0] * 3,
        "literal": ["tulip"] * 3,
    }
    campaign.add("secret-tool", pl.DataFrame(links))
    campaign.sample(raters=["rater-1"])
    items = campaign.items("rater-1")
    ids = items["enrichment"].to_list()
    with serving(scored, reviewer="rater-1") as running:
        page.goto(running.link)
        page.goto(f"{running.address}/rate?id={items.filter(record='print-0')['enrichment'][0]}")
        expect(page.locator(".passage")).to_have_text("Study with a tulip")
        expect(page.locator("mark")).to_have_text("tulip")
        expect(page.locator(".facts")).to_contain_text("A spring bulb.")
        assert "secret-tool" not in page.content()

        page.goto(f"{running.address}/rate")
        page.keyboard.press("b")  # no code of the first criterion
        expect(page.locator(":checked")).to_have_count(0)
        page.keyboard.type("cp")
        press(page, "b")
        press(page, "m")
        assert shown_id(page) == ids[2]
        press(page, "i")
        expect(page.locator("main")).to_contain_text("2 of 3 rated")
        assert shown_id(page) == ids[1]
        expect(page.get_by_title("Missing")).to_have_text("2")
        page.get_by_label("Comment").fill("cannot tell")
        page.get_by_label("Unsure").first.check()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("main")).to_contain_text("You have rated them all")
    assert campaign.items("rater-1").select(
        "correctness", "name_match", "concept_match", "comment"
    ).rows() == [("C", "P", "B", None), ("U", None, None, "cannot tell"), ("I", None, None, None)]


def test_regions_are_drawn_where_they_were_marked_and_links_show_their_text(page, scored, tmp_path):
    def marked(id_, fragment):
        selector = {"type": "FragmentSelector", "value": fragment}
        target = {"source": "http://pictures.example/1", "selector": selector}
        return {"id": f"urn:x:{id_}", "type": "Annotation", "bodyValue": "owl", "target": target}

    quote = {"type": "TextQuoteSelector", "exact": "tulip"}
    notes = [
        marked("pixels", "xywh=80,60,400,300"),
        marked("percent", "xywh=percent:10,10,50,50"),
        {
            "id": "urn:x:link",
            "type": "Annotation",
            "motivation": "identifying",
            "body": f"{BASE}concept/tulip",
            "target": {"source": f"{BASE}artefact/print-0", "selector": quote},
        },
    ]
    context = {"@context": "http://www.w3.org/ns/anno.jsonld"}
    (tmp_path / "notes.jsonld").write_text(json.dumps([context | note for note in notes]))
    scored.import_files(tmp_path / "notes.jsonld")
    scored.score(method="reputation")
    with serving(scored) as running:
        page.goto(running.link)
        for id_ in ("pixels", "percent"):
            page.goto(f"{running.address}/annotation?id=urn:x:{id_}")
            expect(page.locator(".region")).to_be_visible()
            image, box = (page.locator(f".picture {x}").bounding_box() for x in ("img", "polygon"))
            for start, size in (("x", "width"), ("y", "height")):
                middle = box[start] + box[size] / 2 - image[start]
                assert middle / image[size] == pytest.approx(0.35, abs=0.01)
                assert box[size] / image[size] == pytest.approx(0.5, abs=0.05)  # with its stroke
        page.goto(f"{running.address}/annotation?id=urn:x:link")
        expect(page.locator(".passage")).to_have_text("Study with a tulip")
        expect(page.locator("mark")).to_have_text("tulip")
        expect(page.locator(".pair").first).to_contain_text("A spring bulb.")


def test_every_page_shows_hostile_text_as_text_and_fits_a_phone(page, tmp_path):
    names = {"annotator": HOSTILE, "target": f"javascript:alert(3)//{HOSTILE}", "tag": HOSTILE}
    rows = [names | {"id": f"{n}{HOSTILE}", "target": f"{names['target']}{n}"} for n in range(4)]
    verdicts = pl.Series(["accept", "reject", "accept", None])
    pl.DataFrame(rows).with_columns(verdict=verdicts).write_csv(tmp_path / "hostile.csv")
    store = TrustStore(tmp_path / "store")
    store.import_files(tmp_path / "hostile.csv")
    store.score(method="reputation")
    store.token_add(HOSTILE)
    page.set_viewport_size({"width": 360, "height": 700})
    with serving(store) as running:
        page.goto(running.link)
        waiting, seen, with_text = ["/"], {"/"}, set()
        while waiting:
            address = waiting.pop()
            assert page.goto(running.address + address).ok, address
            assert page.locator("main :is(script, img, [href^=javascript])").count() == 0, address
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
            if "<img src=x" in page.locator("main").text_content():
                with_text.add(address.partition("?")[0])
            for link in page.eval_on_selector_all("a[href^='/']", "all => all.map(a => a.href)"):
                path = link.removeprefix(running.address).partition("?")[0]
                if path not in seen and not path.endswith(".json"):
                    seen.add(path)
                    waiting.append(link.removeprefix(running.address))
    kinds = ("annotation", "annotator", "topic")
    assert with_text >= {"/review", "/artefact", "/reviewers"} | {
        f"/{kind}{plural}" for kind in kinds for plural in ("", "s")
    }


def test_search_filters_and_the_named_queries_work_by_keyboard(page, workbench):
    page.goto(workbench.link)
    page.goto(f"{workbench.address}/annotations")
    page.keyboard.type("/OWL\n")
    expect(page.locator(".card h2")).to_have_text("20 annotations")
    page.get_by_label("Reviews").select_option("yes")
    expect(page.locator(".card h2")).to_have_text("4 annotations")

    page.goto(f"{workbench.address}/sparql")
    page.get_by_role("link", name="reputations").click()
    page.get_by_label("Query", exact=True).press("Control+Enter")
    expect(page.locator("#outcome")).to_have_text("4 rows.")
    page.get_by_label("Query", exact=True).fill("SELECT nonsense")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be run")


@pytest.fixture
def elsewhere(tmp_path):
    """Another port of this host, with which a browser shares its cookies."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever).start()
        yield f"http://127.0.0.1:{other.server_port}/"
        other.shutdown()


def test_a_page_of_another_origin_can_neither_write_nor_read(
    page, workbench, unchanging, elsewhere
):
    page.goto(workbench.link)
    page.goto(elsewhere)
    with page.expect_response(f"{workbench.address}/review") as posted:
        page.evaluate(
            """address => {
              document.body.innerHTML = `<form method=post action=${address}/review>
                <input name=id value=t20><input name=verdict value=reject>`;
              document.forms[0].submit();
            }""",
            workbench.address,
        )
    assert posted.value.status == 403
    page.wait_for_url(f"{workbench.address}/review")
    page.goto(elsewhere)
    read = """([address, credentials]) => fetch(`${address}/sparql?query=ASK{}`, {credentials})
              .then(answer => answer.status, () => "blocked")"""
    assert page.evaluate(read, [workbench.address, "include"]) == "blocked"
    assert page.evaluate(read, [workbench.address, "omit"]) == 401
    assert unchanging.status()["reviews"] == 12
