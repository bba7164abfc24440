"""Splits, metrics, significance and enrichment campaigns."""
