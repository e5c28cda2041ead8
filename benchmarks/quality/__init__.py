"""Scores consolidation by string checks on the output store. See docs/quality.md."""
