"""What the server asks of a store, beyond what the commands do."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from trustgraph.api.curating import Curating
from trustgraph.api.rating import Rating
from trustgraph.errors import NotFoundError
from trustgraph.publishing import inbox, public_copy, runs, tokens
from trustgraph.publishing.browsing import artefacts, descriptions, items, listings
from trustgraph.publishing.browsing.desk import Desk
from trustgraph.publishing.browsing.listings import Filters, Found, Page
from trustgraph.publishing.reviews import Review
from trustgraph.publishing.tokens import Login
from trustgraph.scoring import explanation
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import Scores, Summary
from trustgraph.store import Settings


class Browsing(Curating, Rating):
    @property
    def settings(self) -> Settings:
        return self._store.settings

    @property
    def exists(self) -> bool:
        return self._store.exists

    def last_run(self) -> dict[str, Any] | None:
        """The `method`, `time` and number `scored` of the visible run."""
        with self._store.reading() as reader:
            return runs.last_run(reader, self._store)

    def summary(self) -> Summary | None:
        """The visible run's summary, or None if there is no run."""
        scores = self._scores_if_any() if self.exists else None
        return scores.summary if scores else None

    def score_again(self) -> None:
        """Score with the options of the last run, or else with the defaults."""
        with self._existing.scoring():  # first wait for a run that may be changing the options
            pass
        run = self.last_run()
        scores = self._scores_at_hand()
        recorded = Options(**json.loads(run["parameters"] if run else "{}"))
        runs.score_store(self._store, scores.summary.options if scores else recorded)

    def overview(self) -> dict[str, Any]:
        """The `imports` and, after a run, its `summary`, `time`, `histogram` and `is_stale`."""
        entries, run = self._store.entries(), self.last_run()
        known = {"imports": [one for one in entries if one.kind != "review"], "summary": None}
        scores = run and self._scores_at_hand()
        if not (run and scores):
            return known
        return known | {
            "summary": scores.summary,
            "time": run["time"],
            "histogram": listings.histogram(scores),
            "is_stale": any(one.time > run["time"] for one in entries),
        }

    def search(self, filters: Filters) -> Found:
        """A page of the last run's annotations."""
        scores, narrower = self._scores(), []
        if filters.topic:
            with self._store.reading() as reader:
                narrower = artefacts.narrower(filters.topic, reader, self.settings.minter)
        return listings.search(scores, filters, narrower)

    def list_annotators(self, text: str = "", page: int = 1, least_first: bool = False) -> Page:
        return listings.annotators(self._scores(), text, page, least_first)

    def list_topics(self, text: str = "", page: int = 1) -> Page:
        return listings.topics(self._scores(), text, page)

    def annotator(self, name: str, filters: Filters) -> dict[str, Any]:
        """What is `explained` of their reputation, and the annotations `found` by them."""
        scores = self._scores()
        if scores.annotations["annotator"].index_of(name) is None:
            raise NotFoundError(f"The last run scored no annotation by {name!r}.")
        found = listings.search(scores, replace(filters, annotator=name))
        return {"explained": explanation.of_annotator(scores, name), "found": found}

    def artefact(self, name: str, filters: Filters) -> dict[str, Any]:
        """The `artefact`, its `picture`, and the annotations `found` on it."""
        found = self.search(replace(filters, target=name))
        artefact = self.resource(name)
        if not found.page.total and not artefact.title:
            raise NotFoundError(f"The last run scored no annotation of {name!r}.")
        pictures = (artefacts.picture_for(row, artefact) for row in found.page.rows.to_dicts())
        picture = next(filter(None, pictures), artefact.picture)
        return {"artefact": artefact, "picture": picture, "found": found}

    def topic(self, name: str, filters: Filters) -> dict[str, Any]:
        """The `concept`, its `label` and `experts`, and the annotations `found` about it."""
        found = self.search(replace(filters, topic=name))
        about = listings.topic(self._scores(), name, found)
        return about | {"concept": self.resource(name), "found": found}

    def resource(self, name: str) -> artefacts.Resource:
        """The title, texts and picture of an artefact or concept."""
        with self._store.reading() as reader:
            return artefacts.resource(name, reader, self.settings.minter)

    def item(self, id: str) -> items.Row:
        """An annotation with what is needed to judge it. See `browsing.items`."""
        return self._item(id, self._scores())

    def describe(self, iri: str) -> descriptions.Description:
        with self._store.reading() as reader:
            return descriptions.describe(iri, reader, self.settings.minter)

    def next_item(self, reviewer: str) -> items.Row | None:
        """What a reviewer should judge now. Others are given something else meanwhile."""
        return self._next_item(reviewer, self._scores())

    def judge(self, id: str, verdict: str, reviewer: str) -> tuple[items.Row, items.Row | None]:
        """Post a verdict, and return what the last run says of that annotation, and the next."""
        scores = self._scores()
        judged = listings.row(scores, id)
        self._post([Review(id, verdict, reviewer)], scores)
        return judged, self._next_item(reviewer, scores)

    def post_reviews(self, given: Sequence[Review]) -> None:
        """As `review_all`, without waiting for the store. `settle` them soon."""
        self._post(given, self._scores_at_hand())

    def settle(self) -> None:
        """Move the verdicts that were posted into the store."""
        inbox.settle(self._store)

    def public_copy(self, in_use: Path | None = None) -> Path:
        """The folder of a store with the public view as it is now. See `publishing.public_copy`."""
        return public_copy.refresh(self._existing, in_use)

    def token_add(self, reviewer: str, manager: bool = False) -> str:
        """A token for the server, which cannot be shown again. An earlier one stops working."""
        return tokens.issue(self._existing, Login(reviewer.strip(), manager))

    def token_revoke(self, reviewer: str) -> None:
        if not tokens.revoke(self._store, reviewer):
            raise NotFoundError(
                f"{reviewer!r} has no token. `trustgraph token list` shows who has."
            )

    def token_list(self) -> pl.DataFrame:
        rows = [(login.reviewer, login.is_manager) for login in tokens.logins(self._store)]
        return pl.DataFrame(rows, {"reviewer": pl.String, "manager": pl.Boolean}, orient="row")

    def login(self, token: str) -> Login | None:
        return tokens.login_of(self._store, token)

    def _post(self, given: Sequence[Review], scores: Scores | None) -> None:
        if all(one.verdict in inbox.VERDICTS for one in given):
            self._desk.post(self._review_rows(given, scores))
        else:
            self.review_all(given)

    def _next_item(self, reviewer: str, scores: Scores) -> items.Row | None:
        with self._store.reading() as reader:
            id_ = self._desk.deal(reviewer, scores, reader)
        return None if id_ is None else self._item(id_, scores)

    def _item(self, id_: str, scores: Scores) -> items.Row:
        annotation = listings.row(scores, id_)
        link = self.explain_link(id_) if items.is_link(annotation) else None
        with self._store.reading() as reader:
            return items.item(annotation, link, scores, reader, self.settings.minter)

    @cached_property
    def _desk(self) -> Desk:
        return Desk(self._existing)
