"""The local encoders and the LLM client."""
