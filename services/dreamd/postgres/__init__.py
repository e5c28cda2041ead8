"""Migrations and queries, one file a table or job."""
