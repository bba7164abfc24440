"""Comparing enrichment tools, after Isaac et al., Comparative evaluation of semantic enrichments.

Results are added, normalised, sampled, rated and reported on. Sections cited are that report's.
"""
