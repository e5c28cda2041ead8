"""The local proposer that learns from conversations. docs/lite.md says how it decides."""
