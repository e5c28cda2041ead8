"""One run: start, load, inject, heal, drain, collect."""

import asyncio
import math
import time
from contextlib import AsyncExitStack, aclosing
from random import Random

from tests.chaos.aftermath import collect, drain
from tests.chaos.client import Client
from tests.chaos.cluster import WORKSPACES, running_cluster, until
from tests.chaos.faults import Faults, schedule
from tests.chaos.history import History
from tests.chaos.workload import Agent, Crowd

_AGENTS = 4


async def run(folder, seed, dreams, faults, without=None, say=print):
    """`faults` is a number or a list of names. Returns the history and the aftermath."""
    history, random, started = History(), Random(seed), time.monotonic()
    async with running_cluster(folder, history, without) as cluster, AsyncExitStack() as exits:

        async def client(number):
            workspace = WORKSPACES[number % len(WORKSPACES)]
            return await exits.enter_async_context(aclosing(Client(cluster, history, workspace)))

        crowds = [Crowd(await client(n), random.random()) for n in range(len(WORKSPACES))]
        agents = [Agent(await client(n), f"idn_{n}", random.random()) for n in range(_AGENTS)]
        await asyncio.gather(*(caller.prepare() for caller in [*crowds, *agents]))
        injector = Faults(cluster, await client(0), crowds[0].untidy, random)
        names = schedule(injector.by_name, faults, random) if isinstance(faults, int) else faults
        stopping = asyncio.Event()

        async def keep_calling(caller):
            if caller is agents[0]:
                await caller.race_on_purpose(folder)
            while not stopping.is_set():
                await caller.step()

        def has_asked_for_all():
            assert not any(caller.done() for caller in callers), "a client has stopped"
            return all(crowd.allowance <= 0 for crowd in crowds)

        async with asyncio.TaskGroup() as load:
            callers = [load.create_task(keep_calling(caller)) for caller in [*crowds, *agents]]
            for number, name in enumerate(names, 1):
                # Or the faults would outrun the load, and land on idle services.
                await until("the clients to keep up", has_asked_for_all)
                for crowd in crowds:
                    crowd.allowance += math.ceil(dreams / len(names) / len(crowds))
                seconds = time.monotonic() - started
                history.faults.append(fault := await injector.inject(name))
                say(f"{seconds:5.0f} s  {number}/{len(names)}  {name}, {fault.running} dreams running")
            await until("the last requests", has_asked_for_all)
            stopping.set()
            await until("the last answers", lambda: all(caller.done() for caller in callers))
        say(f"{time.monotonic() - started:5.0f} s  healed; draining")
        await drain(cluster)
        after = await collect(cluster, [crowd.client for crowd in crowds])
    history.counts["seconds"] = round(time.monotonic() - started)
    return history, after
