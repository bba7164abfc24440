"""What only managers do: upload, score, and invite reviewers."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import IO, Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from trustgraph.errors import InputError
from trustgraph.web.access import managers_only
from trustgraph.web.limits import UPLOAD_BYTES
from trustgraph.web.rendering import page, url
from trustgraph.web.site import Bench, Workbench

ROLES = ("annotator", "target", "tag", "verdict")

router = APIRouter(include_in_schema=False, dependencies=[managers_only])

Text = Annotated[str, Form()]


def import_streams(
    site: Workbench, streams: Iterable[tuple[str, IO[bytes]]], **options: Any
) -> None:
    """Import named streams as files, all or none. Errors call each by its name."""
    with tempfile.TemporaryDirectory() as folder:
        paths: list[Path] = []
        for name, stream in streams:
            plain = PureWindowsPath(name).name  # which knows both kinds of separator
            try:
                with Path(folder, plain).open("xb") as file:
                    shutil.copyfileobj(stream, file)
            except (OSError, ValueError) as error:
                raise InputError(f"Cannot take a file named {name!r} here. Rename it.") from error
            paths.append(Path(folder, plain))
        try:
            site.store.import_files(*paths, **options)
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from error


@router.get("/import")
def upload_form(request: Request) -> Response:
    return page(request, "import", roles=ROLES, most_bytes=UPLOAD_BYTES)


@router.post("/import")
def upload(
    site: Bench,
    files: list[UploadFile],
    column: Annotated[list[str], Form(default_factory=list)],
    accept: Text = "",
    reject: Text = "",
    ignore: Text = "",
    dates: Text = "",
) -> Response:
    import_streams(
        site,
        ((file.filename or "", file.file) for file in files),
        columns={role: header for role, header in zip(ROLES, column, strict=False) if header},
        accept=accept,
        reject=reject,
        ignore=ignore,
        dates=dates or None,
    )
    return score(site)


@router.post("/score")
def score(site: Bench) -> Response:
    site.scorer.ask()
    return RedirectResponse("/", 303)


@router.get("/reviewers")
def reviewers(request: Request, site: Bench) -> Response:
    return page(request, "reviewers", tokens=site.store.token_list(), invited=None)


@router.post("/reviewers")
def invite(
    request: Request, site: Bench, reviewer: Text, manager: Annotated[bool, Form()] = False
) -> Response:
    token = site.store.token_add(reviewer, manager)
    invited = {"reviewer": reviewer, "link": url(f"{request.base_url}login", token=token)}
    return page(request, "reviewers", tokens=site.store.token_list(), invited=invited)


@router.post("/reviewers/revoke")
def revoke(site: Bench, reviewer: Text) -> Response:
    site.store.token_revoke(reviewer)
    return RedirectResponse("/reviewers", 303)
