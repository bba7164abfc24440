"""The queries in `queries/`. A parameter is written `$name`; a variable `?name`."""

import re
from functools import cache

from trustgraph.rdf.namespaces import PREFIXES
from trustgraph.resources import QUERIES

_PARAMETER = re.compile(r"\$(\w+)")


@cache
def _text(name: str) -> str:
    return (QUERIES / f"{name}.rq").read_text(encoding="utf-8")


def load(name: str, /, **terms: str) -> str:
    """A bundled query, such as `evidence/pairs`, with an RDF term for each parameter.

    Make the terms with `terms.constant` or a `Minter`, so that users' text stays text.
    """
    lines = (line for line in _text(name).splitlines() if not line.lstrip().startswith("#"))
    return _PARAMETER.sub(lambda match: terms[match[1]], with_prefixes("\n".join(lines)))


def with_prefixes(query: str) -> str:
    """Declare the usual prefixes that a query uses and does not declare, on its first line."""
    declared = set(re.findall(r"(?i)\bPREFIX\s+(\w+):", query))
    missing = set(re.findall(r"\b(\w+):", query)) & PREFIXES.keys() - declared
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}> " for name in sorted(missing)) + query
