"""The `auto` and `ultimate` tiers: an LLM proposes, and the same checks decide."""
