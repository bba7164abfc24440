"""The default method: a signal from each kind of evidence, weighed by what the reviews show.

Start at `fusion.estimate`. `gathering.gather` lists the kinds of evidence, one to a file.
"""

from trustgraph.scoring.fused.fusion import estimate

__all__ = ["estimate"]
