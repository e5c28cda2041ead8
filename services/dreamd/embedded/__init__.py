"""Kafka and Postgres as child processes, for one machine."""
