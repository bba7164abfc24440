"""A simulated tagging campaign on a simulated collection of natural-history prints."""

from trustgraph.demo.simulation import FILES, write_files

__all__ = ["FILES", "write_files"]
