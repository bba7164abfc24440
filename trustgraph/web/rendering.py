"""Pages from templates. Every value is escaped, and none is ever marked safe."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse

from trustgraph.publishing.browsing import artefacts
from trustgraph.rdf.namespaces import PREFIXES
from trustgraph.web import charts

STATIC = Path(__file__).with_name("static")

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def page(request: Request, template: str, /, status: int = 200, **values: Any) -> HTMLResponse:
    shared = {
        "request": request,
        "status": status,
        "login": getattr(request.state, "login", None),
        "site": request.app.state.site,
        "is_public": request.app.state.logins is None,
    }
    return HTMLResponse(_templates.get_template(f"{template}.html").render(shared | values), status)


def url(path: str, known: Mapping[str, object] | None = None, /, **changed: object) -> str:
    """A local address with a query string. Empty values are left out."""
    values = {name: value for name, value in {**(known or {}), **changed}.items() if value}
    return f"{path}?{urlencode(values)}" if values else path


def _prefixed(iri: str) -> str:
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def _short(name: str) -> str:
    """An IRI by its prefix or its last part; any other name as it is."""
    if (prefixed := _prefixed(name)) != name:
        return prefixed
    return artefacts.last_part(name) if artefacts.is_on_the_web(name) else name


def _counted(count: float, one: str, several: str = "") -> str:
    return f"{count:,.0f} {one if round(count) == 1 else several or one + 's'}"


def _ago(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    spans = (_counted(seconds // size, unit) for unit, size in _UNITS if seconds >= size)
    return next((f"{span} ago" for span in spans), "just now")


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("trustgraph.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(
    short=_short,
    file_name=lambda name: Path(name).name,
    prefixed=_prefixed,
    words=artefacts.words,
    counted=_counted,
    ago=_ago,
    opinion=charts.opinion_of,
    beta_curve=charts.beta_curve,
    region=artefacts.Region.of,
    number="{:,.0f}".format,
    share="{:.2f}".format,
    percent=lambda share, digits=0: f"{share:.{digits}%}",
    day=lambda time: f"{time.day} {time:%b %Y}" if time else "",
)
_templates.tests["on_the_web"] = artefacts.is_on_the_web
_templates.globals["url"] = url
