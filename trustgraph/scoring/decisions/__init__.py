"""The decision rules by name. A rule's module is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trustgraph.scoring.decisions.rule import Rule

RULES = {
    name: f"trustgraph.scoring.decisions.{name}"
    for name in ("promise", "threshold", "quota", "simulation", "variation")
}
"""Each module has a function `decide`. The first is the default."""


def rule_named(name: str) -> "Rule":
    """`Options` has checked the name."""
    rule: Rule = import_module(RULES[name]).decide
    return rule
