"""Opinions to Data Cube, the public view, and exports."""
