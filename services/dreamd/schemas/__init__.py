"""Generates the files in schemas/ from the contracts."""
