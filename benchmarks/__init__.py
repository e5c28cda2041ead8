"""Measurements of dreamd, run from a checkout."""
