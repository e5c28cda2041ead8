"""Trains the small networks of the `lite` tier: `python -m training`."""
