"""Kafka and Postgres: embedded, or the ones that DREAMD_TEST_KAFKA and DREAMD_TEST_DATABASE_URL name."""

import os
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import asyncpg

from dreamd.embedded.kafka import running_kafka
from dreamd.embedded.postgres import running_postgres


@asynccontextmanager
async def kafka_server():
    if servers := os.environ.get("DREAMD_TEST_KAFKA"):
        yield servers
        return
    with tempfile.TemporaryDirectory(prefix="dreamd-test-") as folder:
        async with running_kafka(Path(folder) / "kafka", port=0) as kafka:
            yield kafka.bootstrap_servers


@asynccontextmanager
async def postgres_server():
    if url := os.environ.get("DREAMD_TEST_DATABASE_URL"):
        yield url
        return
    with tempfile.TemporaryDirectory(prefix="dreamd-test-") as folder:
        async with running_postgres(Path(folder) / "postgres", port=0) as postgres:
            yield postgres.url


@asynccontextmanager
async def empty_database(server_url):
    """The URL of a new database, which is dropped afterwards."""
    name = f"dreamd_test_{uuid4().hex}"
    await run_sql(server_url, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        await run_sql(server_url, f"DROP DATABASE {name} WITH (FORCE)")


async def run_sql(url, query, *arguments):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetch(query, *arguments)
    finally:
        await connection.close()
