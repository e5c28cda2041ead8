"""Records that are small on the wire and large in memory, and others that aiokafka cannot take as they are."""

import asyncio
import json
from contextlib import asynccontextmanager

import asyncpg
import pytest
from aiokafka import AIOKafkaProducer

from dreamd.contracts import limits
from dreamd.kafka.batches import EXPANDED_BATCH_BYTES
from tests.bad_input.served import MIB
from tests.harness.workspace import new_dream_id


@pytest.fixture(scope="module")
async def caller(served):
    return await served.stack.workspace()


async def send_batches(served, codec, batches):
    """Each a list of values. Returns the offset of the first."""
    settings, room = served.stack.settings, 1024 * MIB
    options = {"compression_type": codec, "max_request_size": room, "max_batch_size": room}
    async with AIOKafkaProducer(bootstrap_servers=settings.kafka_bootstrap_servers, **options) as producer:
        sent = []
        for values in batches:
            batch = producer.create_batch()
            for value in values:
                batch.append(key=None, value=value, timestamp=None)
            sent.append(await producer.send_batch(batch, f"{settings.topic_prefix}.commands", partition=0))
        return (await asyncio.gather(*sent))[0].offset


@asynccontextmanager
async def command_log_locked(served):
    connection = await asyncpg.connect(served.stack.settings.database_url)
    try:
        await connection.execute("BEGIN; LOCK commands")
        yield
    finally:
        await connection.close()


async def letters_since(caller, offset, at_least=1):
    def is_new(letter):
        return int(dict(letter.headers)["dreamd-origin-offset"]) >= offset

    return await caller.topics.records("dead-letters", is_new, at_least=at_least)


async def assert_still_consuming(caller):
    assert (await caller.send(caller.command("cancel-requested", new_dream_id())))[
        "type"
    ] == "command.accepted"


async def test_a_command_may_reach_its_limit_and_not_pass_it(caller):
    replies = []
    for size in (limits.COMMAND_BYTES, limits.COMMAND_BYTES + 1):
        command = caller.command("cancel-requested", new_dream_id())
        await caller.topics.send(json.dumps(command).ljust(size).encode())
        replies += await caller.replies(command)

    assert replies[0]["type"] == "command.accepted"
    assert replies[1]["data"]["error"]["code"] == "command_too_large"


@pytest.mark.parametrize("codec", ["gzip", "lz4", "zstd"])
async def test_a_batch_that_expands_past_the_limit_is_dead_lettered_unread(served, caller, codec):
    with served.growing_less_than("commands", 2 * EXPANDED_BATCH_BYTES // MIB):
        offset = await send_batches(served, codec, [[b"x" * MIB] * 80])
        [letter] = await letters_since(caller, offset)

    assert f"offsets {offset} to {offset + 79} expands" in dict(letter.headers)["dreamd-reason"].decode()
    assert len(letter.value) < MIB
    await assert_still_consuming(caller)


async def test_many_batches_under_the_limit_are_not_expanded_all_at_once(served, caller):
    command = caller.command("cancel-requested", new_dream_id())
    batches = [[b"x" * 10 * MIB]] * 29 + [[b"x" * 10 * MIB, json.dumps(command).encode()]]

    with served.growing_less_than("commands", 100):
        # While the consumer waits for this lock they pile up, so that one fetch brings them all.
        async with command_log_locked(served):
            await caller.topics.send(caller.command("cancel-requested", new_dream_id()))
            offset = await send_batches(served, "zstd", batches)
        letters = await letters_since(caller, offset, at_least=30)

    assert len(letters) == 30
    assert (await caller.replies(command))[0]["type"] == "command.accepted"


async def test_a_record_with_neither_key_nor_value_becomes_a_dead_letter(served, caller):
    [letter] = await letters_since(caller, await send_batches(served, None, [[None]]))

    assert (letter.key, letter.value) == (None, b"")
    await assert_still_consuming(caller)


async def test_only_a_committed_transactions_commands_count(served, caller):
    settings = served.stack.settings
    aborted, committed = (caller.command("cancel-requested", new_dream_id()) for _ in range(2))
    options = {"bootstrap_servers": settings.kafka_bootstrap_servers, "transactional_id": committed["id"]}

    async with AIOKafkaProducer(**options) as producer:
        for command, end in ((aborted, producer.abort_transaction), (committed, producer.commit_transaction)):
            await producer.begin_transaction()
            await producer.send_and_wait(f"{settings.topic_prefix}.commands", json.dumps(command).encode())
            await end()

    await caller.replies(committed)
    assert await caller.replies(aborted, at_least=0) == []
