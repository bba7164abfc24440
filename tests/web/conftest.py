import pytest
from playwright.sync_api import sync_playwright

from tests.web.support import BASE, CATALOGUE, TAGS, launch, new_page, serving
from trustgraph import TrustStore


def filled(folder):
    """Sixty tags of ten prints, twelve of them reviewed, scored by a quick method."""
    (folder / "tags.csv").write_text(TAGS)
    (folder / "catalogue.ttl").write_text(CATALOGUE)
    store = TrustStore(folder / "store")
    store.init(BASE, "A museum")
    store.import_files(folder / "tags.csv", folder / "catalogue.ttl")
    store.score(method="reputation", precision=0.8)
    return store


@pytest.fixture
def scored(tmp_path):
    return filled(tmp_path)


@pytest.fixture(scope="session")
def unchanging(tmp_path_factory):
    return filled(tmp_path_factory.mktemp("unchanging"))


@pytest.fixture(scope="session")
def workbench(unchanging):
    """For tests that write nothing."""
    with serving(unchanging) as running:
        yield running


@pytest.fixture(scope="session")
def public(unchanging):
    with serving(unchanging, public=True) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    page, errors = new_page(browser), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
    yield page
    page.close()
    assert errors == []
