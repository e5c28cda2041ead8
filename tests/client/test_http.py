"""The client against the real API."""

import asyncio
import pickle
from datetime import UTC, datetime, timedelta, timezone

import pytest

from dreamd.client import Client, DreamPolicy, RefusedError
from tests.harness.samples import REPEATED_FACT, TIDY, UNTIDY
from tests.harness.workspace import new_dream_id


async def everything(items):
    return [item async for item in items]


async def refusal(call):
    with pytest.raises(RefusedError) as raised:
        await call
    return raised.value


async def test_a_dream_from_request_to_archive(client, workspace):
    store = await workspace.store(UNTIDY)

    started = await client.dreams.create(memory_store_id=store, model="lite", instructions="Be brief.")
    dream = await client.dreams.wait(started.id)

    assert (started.status, dream.status) == ("pending", "completed")
    assert dream.model_dump(mode="json") == await workspace.get(f"/dreams/{dream.id}")
    assert (dream.model.id, dream.instructions) == ("lite", "Be brief.")
    assert [change.op for change in (await client.dreams.report(dream.id)).changes] == ["merge"]
    assert (await client.dreams.events(dream.id, after_version=1))[0].data.dream.status == "running"
    assert (await client.dreams.progress(dream.id)).phase == "completed"

    archived = await client.dreams.archive(dream.id)
    assert await everything(client.dreams.list()) == []
    just_before = (dream.ended_at - timedelta(seconds=1)).astimezone(timezone(timedelta(hours=9)))
    assert await everything(client.dreams.list(include_archived=True, ended_after=just_before)) == [archived]
    assert await everything(client.dreams.list(include_archived=True, ended_before=just_before)) == []


async def test_a_wait_that_times_out_leaves_the_dream_alone(client, workspace):
    assert (await client.queue.pause()).paused
    dream = await client.dreams.create(memory_store_id=await workspace.store(TIDY))

    with pytest.raises(TimeoutError):
        await client.dreams.wait(dream.id, timeout=0.1)

    assert (await client.queue.get()).pending == 1
    assert (await client.dreams.cancel(dream.id)).status == "canceled"
    assert not (await client.queue.resume()).paused


async def test_a_refusal_raises_with_its_code(client, stack):
    missing = await refusal(client.dreams.wait(new_dream_id()))
    assert (missing.type, missing.code) == ("not_found_error", "dream_not_found")
    assert missing.request_id
    assert str(pickle.loads(pickle.dumps(missing))) == f"{missing.message} (dream_not_found)"
    assert (await refusal(client.dreams.create())).param == "inputs"
    async with Client(stack.url, "wrong") as stranger:
        assert (await refusal(stranger.queue.get())).type == "authentication_error"


async def test_lists_go_through_every_page(client):
    said = [f"Message {number}" for number in range(205)]
    session = await client.sessions.add({"role": "user", "content": text} for text in said)

    assert [message.content for message in await everything(client.sessions.messages(session.id))] == said


async def test_a_session_grows(client):
    owner = {"identity_id": "ada", "template_id": "bot", "external_id": "chat & 1"}
    at = datetime(2026, 3, 1, tzinfo=UTC)
    first = await client.sessions.add([{"role": "user", "content": "Hi \ud83d", "created_at": at}], **owner)
    grown = await client.sessions.add([{"role": "assistant", "content": "Hello"}], first_index=1, **owner)

    assert (grown.id, grown.message_count) == (first.id, 2)
    assert await everything(client.sessions.list(**owner)) == [await client.sessions.get(first.id)]
    message = await anext(client.sessions.messages(first.id))
    assert (message.content, message.created_at) == ("Hi \ufffd", at)
    await client.sessions.delete(first.id)
    assert await everything(client.sessions.list()) == []


async def test_stores_and_memories(client):
    store = await client.stores.create("notes", idempotency_key="clé 1")
    assert await client.stores.create("notes", idempotency_key="clé 1") == store
    memory = await client.memories.create(store.id, "a/b.md", "one", metadata={"by": "ada"})
    await client.memories.update(store.id, memory.id, "two", content_sha256=memory.content_sha256)

    stale = client.memories.update(store.id, memory.id, "three", content_sha256=memory.content_sha256)
    assert (await refusal(stale)).type == "conflict_error"
    assert (await client.memories.get(store.id, memory.id)).content == "two"
    assert [one.id for one in await everything(client.memories.list(store.id, path_prefix="a/"))] == [
        memory.id
    ]
    await client.memories.delete(store.id, memory.id)
    assert (await client.stores.update(store.id, name="renamed")).entry_count == 0
    assert (await client.stores.archive(store.id)).status == "archived"
    await client.stores.delete((await client.stores.create("brief")).id)
    assert await everything(client.stores.list(system_managed=False)) == [await client.stores.get(store.id)]


async def test_any_text_stays_in_its_segment(client):
    async def round_trip(name):
        memory = client.default_memory(name, name)
        await memory.put("a b/%2F?#.md", name)
        mount = await memory.get_mount()
        assert (mount.identity_id, mount.template_id) == (name, name)
        assert await memory.load() == {"a b/%2F?#.md": name}

    names = [".", "..", "../../queue", "a/b", "a?b=c#d", "%2e%2e", "a b+c", "line\nbreak", "山田", "a\\b"]
    await asyncio.gather(*map(round_trip, names))

    for path in ("..", "../default_memory", "\udcff"):
        assert (await refusal(client.default_memory(".", ".").get(path))).type == "invalid_request_error"
    with pytest.raises(ValueError, match="empty"):
        await client.stores.get("")


async def test_a_pairs_memory_across_a_dream_an_undo_and_an_erasure(client):
    memory = client.default_memory("ada", "bot")
    assert await memory.load() == {}
    first = (await memory.put("health.md", UNTIDY["health.md"])).memory_store_id
    dream = await client.dreams.wait((await client.dreams.create(identity_id="ada", template_id="bot")).id)
    [change] = (await client.dreams.report(dream.id)).changes

    late = await refusal(client.memories.create(first, "late.md", "x"))
    assert late.successor_id == (await memory.get_mount()).memory_store_id
    assert len((await client.dreams.revert(dream.id, dry_run=True)).undone) == 1
    assert (await memory.get("health.md")).content.count(REPEATED_FACT) == 1
    await client.dreams.undo(dream.id, change.id)
    assert await memory.load() == {"health.md": UNTIDY["health.md"]}

    await memory.delete("health.md")
    assert (await memory.set_mount(first, expected_store_id=late.successor_id)).entry_count == 1
    await client.erase_identity("ada")
    assert await memory.load() == {}


async def test_the_policy(client):
    policy = DreamPolicy(min_new_sessions=2, window={"start": "22:00", "end": "05:00"})

    assert await client.policy.get() is None
    assert await client.policy.set(policy) == await client.policy.get() == policy
    await client.policy.delete()
    await client.policy.delete()
    assert await client.policy.get() is None


async def test_an_argument_of_the_wrong_kind_is_named(client):
    with pytest.raises(TypeError, match="list of messages"):
        await client.sessions.add({"role": "user", "content": "Hello."})
    with pytest.raises(TypeError, match="is a str, not a Store"):
        await client.stores.get(await client.stores.create("notes"))
