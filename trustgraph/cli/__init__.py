"""The command line: parse, call the API, present.

Modules here import nothing heavier than Click until a command runs, so `--help` is quick.
"""

from trustgraph.cli import (  # noqa: F401 (each module adds its commands)
    campaigns,
    curating,
    evaluating,
    experts,
    importing,
    linking,
    peers,
    publishing,
    querying,
    scoring,
    serving,
)
from trustgraph.cli.app import main

__all__ = ["main"]
