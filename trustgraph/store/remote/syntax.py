"""Just enough of a query's structure to count its rows and to ask for them in pages."""

import re
from dataclasses import dataclass

import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.store.oxigraph import query_error

_OPAQUE = re.compile(
    r"""\#[^\r\n]* | <[^<>"{}|^`\x00-\x20]*> | \\.
    | \"\"\"(?:\\.|[^\\])*?\"\"\" | '''(?:\\.|[^\\])*?''' | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | [?$@]\w+ | (?<![\w-])[\w-]*:[\w:%.-]*""",
    re.VERBOSE | re.DOTALL,
)
_FORM = re.compile(r"(?i)\b(SELECT|ASK|CONSTRUCT|DESCRIBE)")


@dataclass(frozen=True)
class Select:
    prologue: str
    body: str
    """From the word SELECT on, so that it can be a subquery."""
    variables: tuple[str, ...]

    @classmethod
    def of(cls, prologue: str, body: str) -> "Select":
        solutions = _checked(prologue + body)
        assert isinstance(solutions, ox.QuerySolutions)
        return cls(prologue, body, tuple(variable.value for variable in solutions.variables))

    @property
    def is_ordered(self) -> bool:
        return bool(re.search(r"(?i)\bORDER\s+BY\b", _masked(self.body)))


@dataclass(frozen=True)
class Query:
    """Any query as a SELECT, since only rows can be counted and paged."""

    form: str
    select: Select
    template: str = ""
    """What CONSTRUCT makes of each row, or what DESCRIBE names, as a triple template."""


def parse(text: str) -> Query:
    """Refuse anything but a read-only query: some stores run updates that come as queries."""
    _checked(text)
    mask = _masked(text)
    keyword = _FORM.search(mask)
    assert keyword
    if re.search(r"(?i)\bFROM\b", mask):
        raise InputError(
            "trustgraph names the graphs that a query reads, so leave out FROM. "
            "Choose graphs with --evidence-graph."
        )
    form, start, template = keyword[1].upper(), keyword.end(), ""
    prologue, rest = text[: keyword.start()], text[start:]
    if form == "SELECT":
        body = f"SELECT{rest}"
    elif form == "ASK":
        body = f"SELECT (1 AS ?yes) {{ {{ SELECT (1 AS ?one) {rest}\n}} }} LIMIT 1"
    elif form == "CONSTRUCT":
        opening, closing = mask.index("{"), mask.index("}") + 1
        template = text[opening:closing]
        is_short = "WHERE" in mask[start:opening].upper()
        body = f"SELECT * {text[opening if is_short else closing :]}"
    else:
        pattern = re.search(r"(?i)\bWHERE\b|\{|\bLIMIT\b|\bORDER\b|\Z", mask)
        assert pattern
        where = "" if "{" in mask else "{}"
        body = f"SELECT * {where} {text[pattern.start() :]}"
        named = [one for one in _OPAQUE.findall(text[start : pattern.start()]) if one[0] != "#"]
        named = named or [f"?{name}" for name in Select.of(prologue, body).variables]
        template = "{" + "".join(f"[] a {term} . " for term in named) + "}"
    return Query(form, Select.of(prologue, body), template)


def _masked(text: str) -> str:
    """The text with blanks for comments, names and strings, in which keywords do not count."""
    return _OPAQUE.sub(lambda match: " " * len(match[0]), text)


def _checked(text: str) -> object:
    # Oxigraph has no parser apart from its evaluator, which would call a SERVICE.
    local = re.sub(r"(?i)([?$]\w+)|service(\s+silent)?", lambda match: match[1] or "GRAPH", text)
    try:
        return ox.Store().query(local)
    except (SyntaxError, RuntimeError) as error:
        raise query_error(text, error) from error
