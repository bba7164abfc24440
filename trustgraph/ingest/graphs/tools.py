"""Finding annotations in the JSON that tools save, which is not always JSON-LD."""

from collections.abc import Iterator
from typing import Any

from trustgraph.ingest import limits

Node = dict[str, Any]

_KEYWORDS = frozenset(("@context", "@graph", "@id", "@type"))
_CLASSES = ("Annotation", "AnnotationPage", "AnnotationCollection", "Manifest", "Canvas")
_ANNOTATION_KEYS = frozenset(("body", "bodyValue", "motivation", "resource"))
_TABLE_KEYS = frozenset(("annotator", "user", "verdict", "tag"))


def linked_nodes(name: str, values: list[Any]) -> list[Node] | None:
    """These values as JSON-LD nodes, or None if they are the rows of a table.

    Tools wrap their annotations in objects of their own, such as Mirador's by manifest and canvas.
    """
    found = list(_records(name, values, 0))
    if not any(_is_linked(node) or _is_hypothesis(node) for node in found):
        return None
    return [_from_hypothesis(node) if _is_hypothesis(node) else node for node in found]


def _records(name: str, values: list[Any], depth: int) -> Iterator[Node]:
    if depth > limits.NESTING:
        raise limits.too_deep(name)
    for value in values:
        if isinstance(value, list):
            yield from _records(name, value, depth + 1)
        elif not isinstance(value, dict):
            continue
        elif _is_linked(value) or _is_hypothesis(value):
            yield value
        elif "annotator" not in value:
            inner = list(_records(name, list(value.values()), depth + 1))
            yield from inner if any(map(_is_annotation, inner)) else [value]


def _is_linked(node: Node) -> bool:
    return not _KEYWORDS.isdisjoint(node) or (_is_annotation(node) and not _is_hypothesis(node))


def _is_annotation(node: Node) -> bool:
    """Or a page, list or manifest of them."""
    type_ = node.get("type") or node.get("@type")
    if isinstance(type_, str) and type_.rpartition(":")[2] in (*_CLASSES, "AnnotationList"):
        return True
    has_both = ("target" in node or "on" in node) and not _ANNOTATION_KEYS.isdisjoint(node)
    return (has_both and _TABLE_KEYS.isdisjoint(node)) or _is_hypothesis(node)


def _is_hypothesis(node: Node) -> bool:
    return "uri" in node and isinstance(node.get("target", node.get("tags")), list)


def _from_hypothesis(saved: Node) -> Node:
    """The same as a Web Annotation, with the fields that have no counterpart kept as they are."""
    node = dict(saved)
    uri, replied_to = node.pop("uri"), node.pop("references", None)
    texts = [(node.pop("text", None), "commenting")]
    texts += [(tag, "tagging") for tag in _listed(node.pop("tags", None))]
    node["body"] = [
        {"type": "TextualBody", "value": text, "purpose": "replying" if replied_to else purpose}
        for text, purpose in texts
        if text
    ]
    passages = [t for t in _listed(node.get("target")) if isinstance(t, dict) and t.get("selector")]
    node["target"] = [{"source": uri, **passage} for passage in passages] or uri
    if replied_to:
        node |= {"target": _listed(replied_to)[-1], "motivation": "replying", "uri": uri}
    return node | {"creator": node.pop("user", None), "modified": node.pop("updated", None)}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
