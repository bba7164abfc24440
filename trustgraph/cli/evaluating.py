from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from trustgraph.cli.app import format_option, main, scheduler_option, with_store
from trustgraph.cli.output import say, show, show_json
from trustgraph.cli.score_options import method_options

if TYPE_CHECKING:
    from trustgraph.api import TrustStore
    from trustgraph.evaluation.comparison import Evaluation

_PARTS = ("metrics", "confusion", "tests", "correlations", "calibration", "acceptance")


@main.command(context_settings={"show_default": True})
@click.option(
    "--method",
    "methods",
    metavar="NAME[,NAME...]",
    multiple=True,
    help="The methods to compare, or `all`. By default, a few quick ones.",
)
@click.option("--report", metavar="FILE.html", help="Also write a report with charts.")
@click.option(
    "--show",
    "part",
    type=click.Choice([*_PARTS, "predictions"]),
    help="Print this table in full, in place of the summary.",
)
@click.option(
    "--split",
    type=click.Choice(["folds", "first", "date"]),
    default="folds",
    help="Cross-validate by target, or learn from each annotator's first reviews, or the earliest.",
)
@click.option("--folds", default=5, help="folds: how many.")
@click.option("--first", default=10, help="first: how many reviews of each annotator.")
@click.option("--share", default=0.3, help="date: the share of the reviews to learn from.")
@click.option("--threshold", default=0.5, help="The least trust that calls an annotation right.")
@method_options
@format_option
@scheduler_option
@with_store
def evaluate(
    store: TrustStore, methods: tuple[str, ...], part: str | None, format_: str, **options: Any
) -> None:
    """Compare scoring methods on your own reviews, beside accepting everything."""
    names = [name.strip() for listed in methods for name in listed.split(",")]
    evaluation = store.evaluate(names, **options)
    say(evaluation.headline)
    if part:
        show(getattr(evaluation, part), format_)
    elif format_ == "json":
        show_json(evaluation.to_dict())
    elif format_ == "csv":
        show(evaluation.table, format_)
    else:
        _summarise(evaluation)
    for note in (*evaluation.notes, *evaluation.remarks):
        say(note)
    if options["report"]:
        say(f"Wrote {options['report']}.")
    elif format_ == "table" and not part:
        say("For intervals, tests and charts, add --report evaluation.html.")


def _summarise(evaluation: Evaluation) -> None:
    from trustgraph.evaluation import report

    for metrics in (report.SCORES, report.DECISIONS):
        click.echo()
        show(report.table(evaluation, metrics, intervals=False))
    click.echo()
    for sentence in (*report.conclusions(evaluation), *report.undefined(evaluation)):
        say(sentence)
