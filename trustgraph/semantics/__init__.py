"""Labels, taxonomies and similarity measures. Start at `similarity.similarity_of`."""

MEASURES = ("auto", "spelling", "wu-palmer", "lin", "milne-witten", "embedding", "exact")
"""The first is the default."""
