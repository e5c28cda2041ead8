"""Each fault lands on work in flight, and returns once it has been lifted."""

import asyncio
import signal
from contextlib import asynccontextmanager
from functools import partial
from itertools import cycle

from tests.chaos.cluster import REPLICAS, TUNING, until
from tests.chaos.history import Fault
from tests.chaos.launcher import POISON, STALE, closed_gate
from tests.harness.workspace import store_input

# Each starts several workers, which must load their models.
_SLOW = {"poison dream", "rolling restart"}


class Faults:
    def __init__(self, cluster, client, store_id, random):
        self._cluster, self._client, self._random = cluster, client, random
        self._history = client.history
        self._request = {"inputs": [store_input(store_id)]}
        self.by_name = {
            **{f"kill {name}": partial(self._kill, name) for name in ("api", "commands", "projector")},
            "kill worker": self._kill_worker,
            "kill kafka": partial(self._kill_server, cluster.kafka),
            "kill postgres": partial(self._kill_server, cluster.postgres),
            "freeze worker": self._freeze_worker,
            **{f"freeze {name}": partial(self._freeze, name) for name in ("commands", "projector")},
            "cut commits": self._cut_commits,
            "stop worker": self._stop_worker,
            "rolling restart": self._rolling_restart,
            "poison dream": self._poison,
        }

    async def inject(self, name):
        """A dream is held in `running` meanwhile, so that there is always one to harm."""
        with closed_gate(self._cluster.folder) as self._gate:
            self._held = await self._client.request(self._request | {"instructions": self._gate.name})
            try:
                await self._holder()
                running = len(await self._cluster.sql("SELECT FROM dreams WHERE status = 'running'"))
                await self.by_name[name]()
            except TimeoutError as error:
                error.add_note(await self._standstill())
                raise
        return Fault(name, self._held, running)

    async def _standstill(self):
        """What a wait that never ended was up against, since the database does not outlive the run."""
        rows = await self._cluster.sql(
            "SELECT status, claim, lost_leases, lease_until - now() AS lease_left FROM dreams WHERE id = $1",
            self._held,
        )
        rows += await self._cluster.sql(
            """SELECT state, wait_event, now() - xact_start AS age, left(query, 80) AS query
               FROM pg_stat_activity WHERE xact_start < now() - interval '10s'"""
        )
        return "\n".join(map(str, rows))

    async def _holder(self, other_than=None):
        """The live worker that runs the held dream."""

        async def find():
            rows = await self._cluster.sql(
                "SELECT process FROM chaos.holders WHERE dream_id = $1", self._held
            )
            names = {name for (name,) in rows} - {other_than}
            return next((worker for worker in self._cluster.of("worker") if worker.name in names), None)

        return await until(f"a worker to take {self._held}", find)

    async def _some(self, service):
        replica = self._random.choice(self._cluster.of(service))
        await self._cluster.ready(replica)
        return replica

    async def _end(self, replica, number):
        name = replica.name
        replica.send(number)
        await until(f"{name} to end", lambda: replica.name != name)
        return name

    async def _kill(self, service):
        await self._end(await self._some(service), signal.SIGKILL)

    async def _kill_worker(self):
        await self._holder(other_than=await self._end(await self._holder(), signal.SIGKILL))

    async def _kill_server(self, server):
        await server.kill()
        await asyncio.sleep(self._random.uniform(0, TUNING["lease_seconds"]))
        await server.start()

    @asynccontextmanager
    async def _frozen(self, replica):
        replica.send(signal.SIGSTOP)
        yield
        replica.send(signal.SIGCONT)

    async def _freeze(self, service):
        async with self._frozen(await self._some(service)):
            await asyncio.sleep(TUNING["kafka_session_seconds"] + 2)

    async def _freeze_worker(self):
        """It wakes with a result in hand, while the dream still runs on the worker that took it over."""
        worker = await self._holder()
        async with self._frozen(worker):
            await self._holder(other_than=worker.name)
            self._gate.write_text(worker.name)

        def has_tried():
            return any(STALE in line and self._held in line for line in worker.log.read_text().splitlines())

        await until(f"{worker.name} to try a write", has_tried)

    async def _cut_commits(self):
        proxies = self._cluster.proxies.values()
        for proxy in proxies:
            proxy.cuts.extend(self._random.sample(["before", "after"] * 3, 6))
        self._history.counts["connections cut at commit"] += sum(len(proxy.cuts) for proxy in proxies)
        await until("the commits", lambda: not any(proxy.cuts for proxy in proxies))

    async def _stop(self, replica):
        await self._cluster.ready(replica)
        name = await self._end(replica, signal.SIGTERM)
        left = await self._cluster.sql("SELECT dream_id FROM chaos.holders WHERE process = $1", name)
        self._history.abandoned += [dream_id for (dream_id,) in left]

    async def _stop_worker(self):
        await self._stop(await self._holder())

    async def _rolling_restart(self):
        async def roll(service):
            for replica in self._cluster.of(service):
                await self._stop(replica)
                await self._cluster.ready(replica)

        await asyncio.gather(*map(roll, REPLICAS))

    async def _poison(self):
        """The held dream is its neighbour for as long as it lasts."""
        dream_id = await self._client.request(self._request | {"instructions": POISON})
        await until("the poison dream to end", lambda: self._client.ended(dream_id))


def schedule(names, count, random):
    """Each kind once in a shuffled round, before any comes again. The slow ones sit out every second round."""
    chosen, rounds = [], cycle([sorted(names), sorted(set(names) - _SLOW)])
    while len(chosen) < count:
        kinds = next(rounds)
        chosen += random.sample(kinds, len(kinds))
    return chosen[:count]
