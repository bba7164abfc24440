"""SHACL validation against the files in `shapes/`, by the fast engine or by the reference."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import shacl

from trustgraph.errors import InputError
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.resources import SHAPES


@dataclass(frozen=True, order=True)
class Problem:
    severity: str
    """`violation`, `warning` or `info`."""
    node: str
    """The term that the problem is about."""
    message: str


@dataclass(frozen=True)
class Report:
    problems: tuple[Problem, ...]

    @property
    def violations(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "violation"]

    @property
    def conforms(self) -> bool:
        """Warnings are allowed."""
        return not self.violations


def check(data: Triples, shapes: str, engine: str = "shacl") -> Report:
    """Validate against one file, such as `scores.ttl`, with the engine `shacl` or `pyshacl`."""
    if engine not in _ENGINES:
        raise InputError(f"There is no engine {engine!r}. Choose {' or '.join(_ENGINES)}.")
    found = _ENGINES[engine](data, shapes)
    return Report(tuple(sorted(set(found))))


@cache
def _compiled(shapes: str) -> shacl.Shapes:
    return shacl.Shapes.from_file(str(SHAPES / shapes))


def _by_shacl(data: Triples, shapes: str) -> Iterator[Problem]:
    ntriples = triples.to_bytes(data).decode()
    for result in _compiled(shapes).validate_text(ntriples, "ntriples").results:
        yield Problem(result.severity.lower(), result.focus_node, result.message or "")


def _by_pyshacl(data: Triples, shapes: str) -> Iterator[Problem]:
    import pyshacl
    from rdflib import RDF, SH, Graph

    graph = triples.to_rdflib([data])
    _, report, _ = pyshacl.validate(graph, shacl_graph=Graph().parse(SHAPES / shapes))
    for result in report.subjects(RDF.type, SH.ValidationResult):
        yield Problem(
            report.value(result, SH.resultSeverity).fragment.lower(),
            report.value(result, SH.focusNode).n3(),
            str(report.value(result, SH.resultMessage)),
        )


_ENGINES = {"shacl": _by_shacl, "pyshacl": _by_pyshacl}
