"""How long a newcomer waits while another workspace keeps the worker busy."""

import asyncio
from statistics import median

from benchmarks.speed.corpus import Corpus
from benchmarks.speed.installation import WORKSPACE, Installation, Servers, installed
from benchmarks.speed.measuring import Results, until

_NEWCOMERS = 8
# A result is cached after its call has ended, so this is later than the call's start.
_FIRST_RESULT = """SELECT extract(epoch FROM min(c.created_at) - d.created_at)::float8
                   FROM dreams d JOIN model_cache c ON c.family_id = d.store_id WHERE d.id = $1 GROUP BY d.created_at"""
_BUSY = "SELECT EXISTS (SELECT FROM dreams WHERE workspace = $1 AND status = 'running')"


async def _newcomers(dreamd: Installation, results: Results, beside: str) -> None:
    await until(lambda: dreamd.value(_BUSY, WORKSPACE))
    waits = []
    for number in range(_NEWCOMERS):
        await asyncio.sleep(0.5)
        workspace = f"newcomer-{number}"
        store_id = await dreamd.store(Corpus(number).store(12, per_file=4), workspace=workspace)
        dream_id = await dreamd.request(store_id, workspace=workspace)
        await dreamd.completed(dream_id)
        waits.append(await dreamd.value(_FIRST_RESULT, dream_id))
    if not await dreamd.value(_BUSY, WORKSPACE):
        raise RuntimeError("The load ended before the newcomers did.")
    figures = f"median {median(waits):.2f} s, worst of {_NEWCOMERS} {max(waits):.2f} s"
    results.add("Fairness", f"acceptance to first model result, beside {beside}", figures)


async def measure(servers: Servers, results: Results, scale: float) -> None:
    queued = int(10_000 * scale)
    async with installed(servers, "commands", "projector", "worker") as dreamd:
        # Stores that were never consolidated, so that the backlog competes for the models.
        corpora = [Corpus(seed) for seed in range(100, 500)]
        stores = [await dreamd.store(corpus.store(50), [corpus.talk()]) for corpus in corpora]
        backlog = [await dreamd.request(stores[number % len(stores)]) for number in range(queued)]
        await until(lambda: dreamd.value("SELECT count(*) = $1 FROM dreams", len(backlog)), every=0.2)
        await _newcomers(dreamd, results, f"{queued:,} queued dreams")
    async with installed(servers, "commands", "projector", "worker") as dreamd:
        corpus = Corpus(0)
        await dreamd.request(await dreamd.store(corpus.store(10_000), [corpus.talk() for _ in range(200)]))
        await _newcomers(dreamd, results, "a dream of 10,000 entries")
