"""The service that keeps the read model."""
