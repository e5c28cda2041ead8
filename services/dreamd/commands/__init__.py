"""The service that consumes Kafka commands."""
