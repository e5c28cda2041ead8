"""Turns a store and conversations into checked changes. Knows no Kafka, Postgres or HTTP."""
