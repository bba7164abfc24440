"""Comparing the scoring methods on a store's own reviews."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trustgraph.api.base import StoreOperations
from trustgraph.errors import InputError
from trustgraph.scoring.methods import METHODS
from trustgraph.scoring.options import Options

if TYPE_CHECKING:
    from trustgraph.evaluation.comparison import Evaluation


QUICK_METHODS = ("fused", "reputation", "weighted")


class Evaluating(StoreOperations):
    def evaluate(
        self,
        methods: str | Sequence[str] = (),
        *,
        split: str = "folds",
        folds: int = 5,
        first: int = 10,
        share: float = 0.3,
        threshold: float = 0.5,
        report: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> "Evaluation":
        """Test methods on held-out reviews, beside accepting everything. The store is not changed.

        `methods` are names or `all`, and by default a few quick ones. `options` are the fields of
        `Options`. `report` is an HTML file to write.
        """
        from trustgraph.evaluation import comparison, page, splits
        from trustgraph.evaluation.report import html

        given = [methods] if isinstance(methods, str) else methods or QUICK_METHODS
        names = [name for each in given for name in (METHODS if each == "all" else [each])]
        runs = [Options(method=name, **options) for name in dict.fromkeys(names)]
        chosen = splits.Split(split, folds, first, share)
        path = None if report is None else _report_path(Path(report))
        with self._evidence() as evidence:
            evaluation = comparison.compare(evidence, runs, chosen, threshold)
        if path:
            page.save(html(evaluation), path)
        return evaluation


def _report_path(path: Path) -> Path:
    """Checked first, since the comparison may take minutes."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so {path} must end in .html.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    return path
