"""The client of a configured LLM. Only `settings` may be imported before one is known to be configured."""
