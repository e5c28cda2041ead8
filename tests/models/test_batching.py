"""The order of batches, seen by holding the real embedder at a gate."""

import asyncio
import threading

import pytest

from dreamd.models.batching import Batcher
from dreamd.models.local import load_local_models
from tests.models.host import RecordingHost

LENGTH = 8


class Gated:
    """Two rows fit in a batch. A row's tokens say whose it is."""

    name, batch_tokens = "gated", 2 * LENGTH

    def __init__(self):
        self.network = load_local_models().embedder._network
        self.batches = []
        self.entered, self.open = threading.Event(), threading.Event()

    def run(self, rows):
        self.batches.append([row[0] for row in rows])
        self.entered.set()
        self.open.wait()
        return self.network.run(rows)


@pytest.fixture
def gated():
    network = Gated()
    yield network
    network.open.set()


@pytest.fixture
def ask(gated):
    batcher = Batcher()

    async def ask(owner, rows, host=None, length=LENGTH):
        task = asyncio.create_task(batcher.run(gated, [[owner] * length] * rows, host or RecordingHost()))
        await asyncio.to_thread(gated.entered.wait)
        return task

    return ask


async def test_a_newcomer_waits_for_two_batches_at_most(gated, ask):
    busy = [await ask(owner, 6, await _host_that_has_spent()) for owner in range(10, 16)]
    newcomer = await ask(99, 2)
    gated.open.set()
    await asyncio.gather(newcomer, *busy)
    assert gated.batches.index([99, 99]) <= 2


async def test_newcomers_cannot_starve_a_large_dream(gated, ask):
    large = await ask(10, 8, await _host_that_has_spent())
    small = [await ask(owner, 6) for owner in range(20, 25)]
    gated.open.set()
    await asyncio.gather(large, *small)
    assert [10, 10] in gated.batches[1:12]


async def test_dreams_share_a_batch_unless_their_lengths_are_far_apart(gated, ask):
    tasks = [await ask(10, 1), await ask(11, 1), await ask(12, 1, length=2), await ask(13, 1)]
    gated.open.set()
    await asyncio.gather(*tasks)
    assert gated.batches == [[10], [11, 13], [12]]


async def test_a_cancel_drops_the_rows_that_wait(gated, ask):
    canceled, other = await ask(10, 50), await ask(11, 2)
    canceled.cancel()
    await asyncio.wait([canceled])
    gated.open.set()
    await other
    assert gated.batches == [[10, 10], [11, 11]]


async def test_a_failed_batch_reaches_its_dream_and_spares_the_next(gated, ask):
    failing, other = await ask(10**9, 4), await ask(11, 2)
    gated.open.set()
    with pytest.raises(IndexError):
        await failing
    assert len(await other) == 2


async def _host_that_has_spent():
    host = RecordingHost()
    await load_local_models().embedder.embed(["earlier work " * 10], host)
    return host
