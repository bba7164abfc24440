"""Rating a campaign's sample on the three criteria."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from trustgraph.web.access import Reviewer
from trustgraph.web.rendering import page, url
from trustgraph.web.site import Bench

router = APIRouter(include_in_schema=False)

Text = Annotated[str, Form()]
Optional = Annotated[str | None, Form()]


@router.get("/rate")
def item(
    request: Request,
    site: Bench,
    rater: Reviewer,
    campaign: str = "",
    id: str = "",
    after: str = "",
) -> Response:
    """The item `id`, or else the first that is not rated, looking from `after` onwards."""
    sheet = site.store.rating_sheet(rater, campaign, id, after)
    return page(request, "rate", after=after, **sheet)


@router.post("/rate")
def rate(
    site: Bench,
    rater: Reviewer,
    campaign: Text,
    id: Text,
    correctness: Text,
    name_match: Optional = None,
    concept_match: Optional = None,
    comment: Optional = None,
) -> Response:
    site.store.campaign(campaign).rate(id, rater, correctness, name_match, concept_match, comment)
    site.settler.ask_soon()
    return RedirectResponse(url("/rate", campaign=campaign, after=id), 303)
