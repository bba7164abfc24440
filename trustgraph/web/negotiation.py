"""Choosing a media type by the Accept header (RFC 9110, section 12.5.1)."""

import re
from collections.abc import Iterable

from fastapi import Request

HTML = "text/html"

_QUALITY = re.compile(r";\s*q=([01]?\.?\d+)")


def best(request: Request, offered: Iterable[str]) -> str | None:
    """The type that the client likes most; of equals, the first on offer."""
    qualities = {}
    for part in (request.headers.get("accept") or "*/*").lower().split(","):
        given = _QUALITY.search(part)
        qualities[part.partition(";")[0].strip()] = float(given[1]) if given else 1.0

    def liking(media_type: str) -> tuple[float, int]:
        ranges = (media_type, f"{media_type.partition('/')[0]}/*", "*/*")
        matches = ((qualities[one], -rank) for rank, one in enumerate(ranges) if one in qualities)
        return next(matches, (0, 0))

    chosen = max(offered, key=liking)
    return chosen if liking(chosen)[0] > 0 else None


def wants_page(request: Request) -> bool:
    return best(request, ("application/json", "text/turtle", HTML)) == HTML
