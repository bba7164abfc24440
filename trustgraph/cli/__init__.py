"""The command line: parse, call the API, present.

Modules here import nothing heavier than Click until a command runs, so `--help` is quick.
"""

from trustgraph.cli import campaigns, evaluating, importing, linking, peers, publishing, serving
from trustgraph.cli.app import main

__all__ = [
    "campaigns",
    "evaluating",
    "importing",
    "linking",
    "main",
    "peers",
    "publishing",
    "serving",
]
