"""Finds the entries of a store that repeat or contradict each other."""
