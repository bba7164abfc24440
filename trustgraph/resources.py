"""The ontologies, shapes and queries: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent

ONTOLOGIES = _ROOT / "ontologies"
SHAPES = _ROOT / "shapes"
QUERIES = _ROOT / "queries"
