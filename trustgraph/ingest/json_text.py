"""JSON and JSON Lines to Python values."""

import json
import re
from typing import Any

from trustgraph.errors import InputError
from trustgraph.ingest.sources import Document

_EXTENSIONS = ("json", "jsonld", "jsonl", "ndjson")


def is_json(document: Document) -> bool:
    start = Document(document.name, document.data[:400]).text()
    return document.extension in _EXTENSIONS or bool(re.match(r'\s*(\[\s*)?\{\s*"', start))


def parse(document: Document) -> list[Any]:
    """The values in a document: the items of an array, or one value after another."""
    text, decoder, space = document.text(), json.JSONDecoder(strict=False), re.compile(r"\S")
    values: list[Any] = []
    position = 0
    try:
        while start := space.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.extend(value if isinstance(value, list) else [value])
    except json.JSONDecodeError as error:
        raise InputError(
            f"{document.name}, line {error.lineno}, column {error.colno}: "
            f"this is not valid JSON ({error.msg})."
        ) from error
    return values
