"""The review screen. It is sent no score until the verdict is in."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from trustgraph.publishing.reviews import RETRACT, Review
from trustgraph.web.access import Reviewer
from trustgraph.web.rendering import page, url
from trustgraph.web.site import Bench

_UNDO_STEPS = 50

router = APIRouter(include_in_schema=False)

Id = Annotated[str, Form()]
History = Annotated[list[str], Form(default_factory=list)]
"""What has been judged on this screen, oldest first. The page keeps it, for undo."""


@router.get("/review")
def next_item(request: Request, site: Bench, reviewer: Reviewer) -> Response:
    has_scores = site.store.last_run() is not None
    item = site.store.next_item(reviewer) if has_scores else None
    return _screen(request, item, [], has_scores=has_scores)


@router.post("/review")
def judge(
    request: Request,
    site: Bench,
    reviewer: Reviewer,
    id: Id,
    verdict: Annotated[Literal["accept", "reject", "unsure"], Form()],
    history: History,
) -> Response:
    judged, following = site.store.judge(id, verdict, reviewer)
    site.settler.ask_soon()
    return _screen(request, following, [*history, id], judged=judged, verdict=verdict)


@router.post("/review/undo")
def undo(request: Request, site: Bench, reviewer: Reviewer, history: History) -> Response:
    if not history:
        return next_item(request, site, reviewer)
    site.post(Review(history[-1], RETRACT, reviewer))
    return _screen(request, site.store.item(history[-1]), history[:-1], verdict=RETRACT)


@router.post("/annotation")
def judge_on_its_page(
    site: Bench, reviewer: Reviewer, id: Id, verdict: Annotated[str, Form()]
) -> Response:
    site.post(Review(id, verdict, reviewer))
    return RedirectResponse(url("/annotation", id=id), 303)


def _screen(request: Request, item: object, history: list[str], **last: Any) -> Response:
    last = {"has_scores": True, "judged": None, "verdict": None} | last
    return page(request, "review", item=item, history=history[-_UNDO_STEPS:], **last)
