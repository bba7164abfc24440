"""JSON and JSON Lines to Python values."""

import json
import re
from typing import Any

from trustgraph.errors import InputError
from trustgraph.ingest import limits
from trustgraph.ingest.sources import Document

EXTENSIONS = ("json", "jsonld", "jsonl", "ndjson")

_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_NEXT = re.compile(r"\S")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def is_json(document: Document) -> bool:
    return document.extension in EXTENSIONS or bool(_START.match(document.start()))


def parse(document: Document) -> list[Any]:
    """The values in a document: the items of an array, or one value after another."""
    text = document.text()
    # Python and pandas write NaN for a value that is missing.
    decoder = json.JSONDecoder(
        strict=False, object_pairs_hook=_object, parse_constant=lambda _: None
    )
    values: list[Any] = []
    position = 0
    try:
        while start := _NEXT.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.extend(value if isinstance(value, list) else [value])
        if _SURROGATE.search(text):
            json.dumps(values, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InputError(
            f"{document.name}, line {error.lineno}, column {error.colno}: "
            f"this is not valid JSON ({error.msg})."
        ) from error
    except UnicodeEncodeError as error:
        before = error.object[max(error.start - 30, 0) : error.start]
        raise InputError(
            f"{document.name}: after {before!r} comes half of a character, as when text is cut "
            "in the middle of an emoji. Remove that escape."
        ) from error
    except ValueError as error:
        line = text.count("\n", 0, start.start() if start else 0) + 1
        raise InputError(f"{document.name}, in the value from line {line}: {error}") from error
    except RecursionError as error:
        raise limits.too_deep(document.name) from error
    return values


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(members)
    if len(found) < len(members):
        for key, value in members:
            if found[key] != value:
                raise ValueError(f"an object has the key {key!r} twice. Keep one, or use an array.")
    return found
