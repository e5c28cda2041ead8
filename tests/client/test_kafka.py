"""The client against the real broker and services."""

import asyncio
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from aiokafka.producer import message_accumulator, producer
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy

from dreamd.client import Client, KafkaClient, RefusedError, UnavailableError, _subscriptions
from dreamd.kafka.topics import ensure_topics
from dreamd.runtime.settings import Settings
from tests.harness.samples import TIDY
from tests.harness.topics import Topics
from tests.harness.waiting import PATIENCE_SECONDS
from tests.harness.workspace import new_dream_id, store_input


async def following(events):
    return await asyncio.wait_for(anext(events), PATIENCE_SECONDS)


async def test_request_wait_and_archive(over_kafka, workspace):
    store = await workspace.store(TIDY)
    async with over_kafka.events() as events:
        started = await over_kafka.request(memory_store_id=store, model="lite")
        dream = await over_kafka.wait(started.id)
        archived = await over_kafka.archive(started.id)
        seen = [await following(events)]
        while seen[-1].type != "dream.archived":
            seen.append(await following(events))

    statuses = [event.data.dream.status for event in seen if event.type == "dream.status-changed"]
    assert statuses == ["pending", "running", "completed"]
    assert [event.data.version for event in seen] == list(range(1, len(seen) + 1))
    assert (started.status, dream.status, seen[-1].data.dream) == ("pending", "completed", archived)
    assert [event async for event in events] == []


async def test_waiting_for_a_dream_that_ended_earlier_or_never_ends(over_kafka, workspace):
    dream = await workspace.dream(store_input(await workspace.store(TIDY)))

    assert (await over_kafka.wait(dream["id"])).model_dump(mode="json") == dream
    with pytest.raises(TimeoutError):
        await over_kafka.wait(new_dream_id(), timeout=0.2)


async def test_commands_sent_at_once_each_get_their_own_reply(over_kafka, paused):
    store = await paused.store(TIDY)

    requests = (over_kafka.request(memory_store_id=store, instructions=str(n)) for n in range(20))
    rejected, *dreams = await asyncio.gather(
        over_kafka.request(memory_store_id="missing"), *requests, return_exceptions=True
    )

    assert (type(rejected), rejected.code) == (RefusedError, "memory_store_not_found")
    assert [dream.instructions for dream in dreams] == [str(n) for n in range(20)]
    again = await over_kafka.request(memory_store_id=store, instructions="0", dream_id=dreams[0].id)
    assert again == dreams[0]
    assert (await over_kafka.cancel(again.id)).status == "canceled"


async def test_a_cancel_may_overtake_its_request(over_kafka, workspace):
    dream_id = new_dream_id()

    assert await over_kafka.cancel(dream_id) is None
    dream = await over_kafka.request(memory_store_id=await workspace.store(TIDY), dream_id=dream_id)

    assert dream.status == "canceled"


async def test_bad_commands_are_refused(over_kafka):
    for code, call in [
        ("invalid_dream_id", over_kafka.cancel("nonsense")),
        ("command_too_large", over_kafka.request(memory_store_id="m", instructions="x" * 2_000_000)),
        ("invalid_request", over_kafka.request(identity_id="no template")),
    ]:
        with pytest.raises(RefusedError) as raised:
            await call
        assert raised.value.code == code


async def test_memory_events_are_those_of_the_workspace(over_kafka, workspace, stack):
    other = await stack.workspace()
    async with over_kafka.memory_events() as own, over_kafka.memory_events(all_workspaces=True) as everyones:
        await other.mount(await other.store())
        while (await following(everyones)).workspace != other.name:
            pass
        store = await workspace.mount(await workspace.store())

        event = await following(own)

    assert (event.data.cause, event.data.memory_store_id) == ("mounted", store)


async def test_waiting_over_http_outlasts_a_read_model_that_trails(new_stack):
    stack = await new_stack("api", "commands")
    workspace = await stack.workspace()
    command = workspace.command(
        "requested", new_dream_id(), {"inputs": [store_input(await workspace.store())]}
    )
    await workspace.send(command)

    async with Client(stack.url, workspace.key) as client:
        with pytest.raises(TimeoutError):
            await client.dreams.wait(command["subject"], timeout=0.5)


@pytest.fixture
async def unserved(kafka):
    """Topics that no service reads or writes, and a client for them."""
    prefix = f"test-{uuid4().hex[:12]}"
    settings = Settings(kafka_bootstrap_servers=kafka, topic_prefix=prefix, kafka_partitions=1)
    await ensure_topics(settings)
    topics = Topics(settings)
    yield topics, lambda **options: KafkaClient(kafka, topic_prefix=prefix, **options)
    await topics.close()


def event(version, **attributes):
    dream_id, now = "drm_" + "a" * 32, datetime.now(UTC).isoformat()
    dream = {"id": dream_id, "status": "canceled", "inputs": [], "model": {"id": "auto"}, "created_at": now}
    sent = {"id": str(version), "type": "dream.archived", "time": now, "workspace": "default"}
    return sent | {"subject": dream_id, "data": {"version": version, "dream": dream}} | attributes


class Latin1(str):
    def encode(self, *_):
        return super().encode("latin-1")


async def test_repeats_and_records_that_are_not_ours_are_dropped(unserved, monkeypatch):
    topics, connect = unserved
    began = datetime.now(UTC)
    foreign = [b"\xff", b"[]", b"[" * 100_000, None, {"type": []}, event(9, data={"version": "x"})]
    later = [event(9, type="dream.reviewed"), event(9, workspace="other"), event(2, priority=1)]
    for value in [event(1), *foreign, event(1), *later]:
        await topics.send(value, topic="events", key="k")
    with monkeypatch.context() as patch:
        for module in (producer, message_accumulator):
            patch.setattr(module, "DefaultRecordBatchBuilder", _DefaultRecordBatchBuilderPy)
        await topics.send(b"{}", topic="events", headers=[(Latin1("clé"), b"1")])
    for version in (1, 2, 3):
        await topics.send(event(version), topic="events")

    async with connect() as client, client.events(since=began) as past, client.events() as new:
        await topics.send(event(4), topic="events")

        assert [(await following(past)).data.version for _ in range(4)] == [1, 2, 3, 4]
        assert (await following(new)).data.version == 4


async def test_a_command_that_nobody_answers_and_a_wrong_prefix_are_errors(unserved, kafka):
    async with unserved[1](timeout=2) as client:
        with pytest.raises(UnavailableError, match="waited 2 s"):
            await client.cancel(new_dream_id())
    async with KafkaClient(kafka, topic_prefix="misspelt") as client:
        with pytest.raises(UnavailableError, match=r"no topic misspelt\.replies"):
            await client.cancel(new_dream_id())


def test_only_the_latest_series_are_remembered(monkeypatch):
    monkeypatch.setattr(_subscriptions, "REMEMBERED", 2)
    recent = _subscriptions.Recent()

    for number, key in enumerate("abac"):
        recent.set(key, number)

    assert [recent.get(key) for key in "abc"] == [2, None, 3]
