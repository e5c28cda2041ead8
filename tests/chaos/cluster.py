"""Kafka, Postgres and the eight services of one run, all on loopback and all children of this process."""

import asyncio
import ssl
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import httpx
import psutil

from dreamd.embedded.kafka import running_kafka
from dreamd.embedded.ports import LOOPBACK, reserved_port
from dreamd.embedded.postgres import running_postgres
from dreamd.postgres.database import open_database
from dreamd.postgres.keys import create_key
from dreamd.runtime.loops import in_background
from dreamd.runtime.settings import Settings
from tests.chaos.proxy import Proxy
from tests.chaos.replica import Replica
from tests.harness.servers import run_sql

REPLICAS = {"api": 1, "commands": 2, "worker": 3, "projector": 2}
WORKSPACES = ("north", "south")
TUNING = {"lease_seconds": 3, "kafka_session_seconds": 4, "kafka_partitions": 4, "usage_event_seconds": 1}
# Only bounds a failure: every wait ends as soon as its condition holds.
PATIENCE_SECONDS = 400


async def until(what, probe):
    """The first true result of `probe`, which may be async."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (result := await found if asyncio.iscoroutine(found := probe()) else found):
                await asyncio.sleep(0.1)
    except TimeoutError:
        raise TimeoutError(f"gave up waiting for {what}") from None
    return result


class Server:
    """An embedded server that comes back on the same folder and port."""

    def __init__(self, running, folder, port):
        self._running, self._folder, self.port = running, folder, port
        self._exits = AsyncExitStack()
        self.live = None

    async def start(self):
        self.live = await self._exits.enter_async_context(self._running(self._folder, self.port))

    async def kill(self):
        live, self.live = self.live, None
        if live and live.child.process.poll() is None:
            server = psutil.Process(live.pid)
            for process in [server, *server.children()]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        await self._exits.aclose()


class Cluster:
    def __init__(self, folder, kafka, postgres, http):
        self.folder, self.kafka, self.postgres, self.http = folder, kafka, postgres, http
        self.proxies = {service: Proxy(postgres.port) for service in REPLICAS}
        self.replicas = []
        self.keys = {}
        # The harness's own way in, past the proxies.
        self.settings = None

    def of(self, service):
        return [replica for replica in self.replicas if replica.service == service]

    async def sql(self, query, *arguments):
        return await run_sql(self.settings.database_url, query, *arguments)

    async def is_ready(self, replica):
        try:
            return (await self.http.get(f"{replica.url}/readyz")).is_success
        except httpx.TransportError:
            return False

    async def ready(self, *replicas):
        for replica in replicas or self.replicas:
            await until(f"{replica.name} to be ready", lambda replica=replica: self.is_ready(replica))

    async def prepare_database(self):
        async with open_database(self.settings) as database:
            for workspace in WORKSPACES:
                _, self.keys[workspace] = await database.transact(create_key, workspace)
            async with database.connection() as connection:
                await connection.execute(Path(__file__).with_name("audit.sql").read_text())

    def settings_of(self, service):
        direct, proxied = (f"@{LOOPBACK}:{end.port}/" for end in (self.postgres, self.proxies[service]))
        return TUNING | {
            "database_url": self.settings.database_url.replace(direct, proxied),
            "kafka_bootstrap_servers": self.settings.kafka_bootstrap_servers,
        }


@asynccontextmanager
async def running_cluster(folder, history, without=None):
    async with AsyncExitStack() as exits:

        def port():
            # Kept for the whole run, so that nothing else gets it while its owner is down.
            return exits.enter_context(reserved_port(0, "the chaos run"))

        kafka = Server(running_kafka, folder / "kafka", port())
        postgres = Server(running_postgres, folder / "postgres", port())
        # There is no TLS here, and no timeout either: a request that was given up on could land later.
        http = httpx.AsyncClient(
            timeout=None, trust_env=False, verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        )
        cluster = Cluster(folder, kafka, postgres, await exits.enter_async_context(http))
        exits.push_async_callback(kafka.kill)
        exits.push_async_callback(postgres.kill)
        async with asyncio.TaskGroup() as starting:
            starting.create_task(kafka.start())
            await postgres.start()
            cluster.settings = Settings.model_construct(
                database_url=postgres.live.url, kafka_bootstrap_servers=f"{LOOPBACK}:{kafka.port}"
            )
            await cluster.prepare_database()
            for service, count in REPLICAS.items():
                await exits.enter_async_context(cluster.proxies[service].listening())
                cluster.replicas += [Replica(service, n + 1, port(), folder, history) for n in range(count)]
            lives = [one.keep_running(cluster.settings_of(one.service), without) for one in cluster.replicas]
            await exits.enter_async_context(in_background(*lives))
        await cluster.ready()
        yield cluster
