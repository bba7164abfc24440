"""JSON-LD, read offline: one context of our own stands in for every context named by URL.

Before Oxigraph sees the nodes, they are put right where it would drop or merge something.
"""

import json
import re
from functools import cache
from typing import Any

import polars as pl
import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.evidence import dialects
from trustgraph.ingest import limits
from trustgraph.ingest.graphs.parsing import Parsed, parse_text
from trustgraph.ingest.graphs.tools import Node
from trustgraph.rdf.minting import Minter, segment
from trustgraph.resources import ONTOLOGIES

_KINDS = {
    **dict.fromkeys(("target", "on"), "artefact"),
    **dict.fromkeys(("creator", "annotatedBy"), "agent"),
    **dict.fromkeys(("body", "resource"), "body"),
}
_PARTS = frozenset(("source", "full", "items"))
_TRANSLATED = frozenset(("label", "value", "summary", "prefLabel"))
_REFERENCES = _PARTS.union(_KINDS)
_WATCHED = _REFERENCES | _TRANSLATED
_ABSOLUTE = re.compile(r'(?:[A-Za-z][A-Za-z0-9+.-]*|_):[^\s<>"{}|\\^`]+').fullmatch
_KNOWN_CONTEXTS = re.compile(r"w3\.org/ns/|iiif|europeana\.eu|geojson")


@cache
def context() -> Node:
    text = (ONTOLOGIES / "annotation-context.jsonld").read_text(encoding="utf-8")
    return dict(json.loads(text)["@context"])


def parse(name: str, nodes: list[Node], minter: Minter) -> Parsed:
    """Keys that no context defines become properties under `{base}term/`."""
    preparer = _Preparer(name, minter)
    for node in nodes:
        preparer.visit(node, None, frozenset(), 0)
    preparer.finish()
    whole = {"@context": context() | {"@vocab": f"{minter.base}term/"}, "@graph": nodes}
    text = json.dumps(whole, check_circular=False)
    parsed = parse_text(name, text, ox.RdfFormat.JSON_LD, minter.base)
    unknown = sorted(url for url in preparer.contexts if not _KNOWN_CONTEXTS.search(url))
    notes = [
        f"{name}: the context {url} was not fetched. Its terms were read as those of the "
        f"Web Annotation and IIIF contexts, or else kept under {minter.base}term/."
        for url in unknown[:5]
    ]
    return Parsed(parsed.ntriples, parsed.notes + notes)


class _Preparer:
    """One pass over a document, which changes it in place."""

    def __init__(self, name: str, minter: Minter) -> None:
        self.contexts: set[str] = set()
        self._name, self._minter = name, minter
        self._annotations: dict[str, Node] = {}
        self._twice: list[tuple[str, Node]] = []
        self._blank_labels: dict[str, int] = {}
        self._names: list[tuple[Any, Any, str | None, str]] = []
        """Where a name stands that is no IRI: container, key, kind of thing, and the name."""

    def visit(self, node: Node, kind: str | None, own: frozenset[str], depth: int) -> None:
        """`own` are the terms that the document defines itself, which are left alone."""
        if depth > limits.NESTING:
            raise limits.too_deep(self._name)
        if "@context" in node:
            own = own.union(*self._keep_inline_context(node))
        target = "target" if "target" in node else "on" if "on" in node else None
        is_annotation = target is not None and target not in own and kind in (None, "body")
        if kind == "artefact" and "selector" in node and _PARTS.isdisjoint(node):
            _give_source(node)
        if "id" in node or "@id" in node:
            self._identify(node, "annotation" if is_annotation else kind, own)
        if is_annotation and "type" not in node and "@type" not in node:
            node["@type"] = "oa:Annotation"
        for key, value in node.items():
            if type(value) is str and (key not in _REFERENCES or _ABSOLUTE(value)):
                continue
            if key in _WATCHED and key not in own:
                role = _KINDS.get(key) or (kind if key in _PARTS else None)
                if key == target and is_annotation and _is_about_annotation(node):
                    role = "annotation"
                if role == "body" and key == "source":
                    role = None
                if key in _TRANSLATED and type(value) is dict:
                    node[key] = _translations(value)
                self._value(node, key, role, own, depth + 1)
            elif type(value) in (dict, list) and key not in ("@context", "@value"):
                self._value(node, key, "part" if kind else None, own, depth + 1)

    def _value(
        self, holder: Any, key: Any, kind: str | None, own: frozenset[str], depth: int
    ) -> None:
        value = holder[key]
        if type(value) is dict:
            self.visit(value, kind, own, depth)
        elif type(value) is list:
            if depth > limits.NESTING:
                raise limits.too_deep(self._name)
            for index in range(len(value)):
                self._value(value, index, kind, own, depth + 1)
        elif kind not in (None, "part") and value is not None:
            if kind == "body" and not _ABSOLUTE(str(value)):
                holder[key] = {"@value": value}
            else:
                self._refer(holder, key, kind, own)

    def _refer(self, holder: Any, key: Any, kind: str | None, own: frozenset[str]) -> None:
        name = holder[key] = str(holder[key]).strip() or None
        if name and not _ABSOLUTE(name) and "@base" not in own:
            self._names.append((holder, key, kind, name))

    def _identify(self, node: Node, kind: str | None, own: frozenset[str]) -> None:
        if "id" in node and "@id" in node and "id" not in own:
            node["dcterms:identifier"] = node.pop("id")
        key = "@id" if "@id" in node else "id"
        if key in own:
            return
        if node[key] in (None, ""):
            del node[key]
            return
        self._refer(node, key, None if kind in ("part", "body") else kind, own)
        id_ = node[key] or ""
        if id_.startswith("_:") and len(node) > 1 and kind not in (None, "annotation"):
            # SimpleAnnotationServer numbers the blank nodes of each annotation from zero.
            seen = self._blank_labels[id_] = self._blank_labels.get(id_, -1) + 1
            node[key] = f"{id_}-again{seen}" if seen else id_
        is_annotation = kind == "annotation" and ("target" in node or "on" in node)
        if is_annotation and self._annotations.setdefault(id_, node) is not node:
            self._twice.append((id_, node))

    def _keep_inline_context(self, node: Node) -> list[Node]:
        inline = self._inline(node.pop("@context"), 0)
        if inline:
            node["@context"] = inline
        return inline

    def _inline(self, given: Any, depth: int) -> list[Node]:
        """The contexts that are written out, also within the definitions of terms."""
        if depth > limits.NESTING:
            raise limits.too_deep(self._name)
        contexts = given if isinstance(given, list) else [given]
        self.contexts.update(url for url in contexts if isinstance(url, str))
        inline = [terms for terms in contexts if isinstance(terms, dict)]
        for terms in inline:
            if "@import" in terms:
                self.contexts.add(str(terms.pop("@import")))
            if terms.get("@vocab", "") is None:
                del terms["@vocab"]
            for definition in terms.values():
                if isinstance(definition, dict) and "@context" in definition:
                    definition["@context"] = self._inline(definition["@context"], depth + 1)
        return inline

    def finish(self) -> None:
        self._mint()
        for id_, node in self._twice:
            if _said(node) != _said(self._annotations[id_]):
                raise InputError(
                    f"{self._name}: the id {id_!r} is given to two different annotations. "
                    "Give each its own id."
                )
            for key in _KINDS:
                node.pop(key, None)

    def _mint(self) -> None:
        """Names get the IRIs that they would get in a table, so that the two can be mixed."""
        if not self._names:
            return
        kinds = {name: kind for _, _, kind, name in self._names if kind}
        names = pl.Series([name for *_, name in self._names])
        segments = pl.select(segment(pl.lit(names))).to_series()
        for (holder, key, kind, name), tail in zip(self._names, segments, strict=True):
            if kind == "artefact" and name in self._annotations and not name.isdigit():
                kind = "annotation"
            if kind := kind or kinds.get(name):
                holder[key] = f"{self._minter.base}{kind}/{tail}"


def _is_about_annotation(node: Node) -> bool:
    motivation = node.get("motivation")
    return motivation != "tagging" and any(
        word in str(motivation) for word in (*dialects.REVIEWING, "replying")
    )


def _give_source(target: Node) -> None:
    """Mirador hangs the selector on the canvas itself, which other annotations share."""
    source: Node = {key: target.pop(key) for key in ("id", "@id", "type", "@type") if key in target}
    is_named = not str(source.get("id") or source.get("@id") or "_:").startswith("_:")
    is_region = "SpecificResource" in str(source.get("type") or source.get("@type"))
    target.update({"source": source} if is_named and not is_region else source)


def _translations(value: Node) -> Any:
    """A IIIF language map as JSON-LD values. Any other object stays as it is."""
    if not all(re.fullmatch(r"[a-z]{2,3}([-_]\w+)*|@?none", key) for key in value) or "id" in value:
        return value
    return [
        {"@value": text, "@language": language}
        if isinstance(text, str) and not language.endswith("none")
        else text
        for language, texts in value.items()
        for text in (texts if isinstance(texts, list) else [texts])
    ]


def _said(annotation: Node) -> str:
    said = json.dumps({key: annotation.get(key) for key in (*_KINDS, "bodyValue")}, sort_keys=True)
    return re.sub(r'"_:[^"]*"', "", said)
