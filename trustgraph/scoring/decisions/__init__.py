"""The decision rules by name. A rule's module is imported when it is first used."""

from importlib import import_module

from trustgraph.errors import InputError
from trustgraph.scoring.decisions.rule import Rule

RULES = {"promise": "trustgraph.scoring.decisions.promise"}
"""Each module has a function `decide`."""


def rule_named(name: str) -> Rule:
    if name not in RULES:
        raise InputError(f"There is no decision rule {name!r}. Choose one of: {', '.join(RULES)}.")
    rule: Rule = import_module(RULES[name]).decide
    return rule
