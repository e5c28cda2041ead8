"""One workspace never sees or changes another."""

import pytest

from tests.harness.samples import TIDY
from tests.harness.workspace import new_dream_id, pair_input, pair_path, sessions_input, store_input


@pytest.fixture
async def stranger(stack):
    return await stack.workspace()


async def test_another_workspaces_things_are_404(workspace, stranger):
    store, session = await workspace.mount(await workspace.store(TIDY)), await workspace.session("Hello")
    dream = await workspace.dream(store_input(store))
    memories = f"/memory_stores/{store}/memories"
    memory = f"{memories}/{(await workspace.memories(store))['notes.md']['id']}"
    own_store = await stranger.store()
    calls = [
        *(("GET", f"/dreams/{dream['id']}{tail}") for tail in ("", "/events", "/progress", "/report")),
        *(("POST", f"/dreams/{dream['id']}/{action}") for action in ("cancel", "archive")),
        *((method, f"/memory_stores/{store}") for method in ("GET", "DELETE")),
        ("POST", f"/memory_stores/{store}", {"name": "mine"}),
        ("POST", f"/memory_stores/{store}/archive"),
        ("GET", memories),
        ("POST", memories, {"path": "new.md", "content": "x"}),
        *((method, memory) for method in ("GET", "DELETE")),
        ("POST", memory, {"content": "x"}),
        ("GET", memory.replace(store, own_store)),
        *((method, f"/sessions/{session}") for method in ("GET", "DELETE")),
        ("GET", f"/sessions/{session}/messages"),
        (
            "POST",
            "/sessions/import",
            {"messages": [{"role": "user", "content": "x"}], "memory_store_id": store},
        ),
        ("GET", f"{pair_path()}/default_memory"),
        ("PUT", f"{pair_path()}/default_memory", {"memory_store_id": store}),
        ("POST", "/dreams", {"inputs": [store_input(store)]}),
        ("POST", "/dreams", {"inputs": [pair_input()]}),
        ("POST", "/dreams", {"inputs": [store_input(own_store), sessions_input(session)]}),
    ]

    for call in calls:
        await stranger.refused(404, *call)

    assert await stranger.listed("/dreams") == await stranger.listed("/sessions") == []
    assert [found["id"] for found in await stranger.listed("/memory_stores")] == [own_store]
    assert await workspace.files(store) == TIDY
    assert await workspace.get(f"/dreams/{dream['id']}") == dream


async def test_commands_do_not_reach_another_workspaces_things(paused, stranger):
    store = store_input(await paused.store(TIDY))
    dream_id = await paused.start(store)

    cancel = await stranger.send(stranger.command("cancel-requested", dream_id))
    archive = await stranger.send(stranger.command("archive-requested", dream_id))
    request = await stranger.send(stranger.command("requested", new_dream_id(), {"inputs": [store]}))

    assert cancel["data"].get("dream") is None
    assert archive["data"]["error"]["code"] == "dream_not_found"
    assert request["data"]["error"]["code"] == "memory_store_not_found"
    assert len((await paused.get(f"/dreams/{dream_id}/events"))["data"]) == 1


async def test_pairs_sessions_and_idempotency_keys_are_a_workspaces_own(workspace, stranger):
    create = {"json": {"name": "notes"}, "headers": {"idempotency-key": "same"}}
    stores = [
        (await side.http.post("/memory_stores", **create)).json()["id"] for side in (workspace, stranger)
    ]
    await workspace.mount(await workspace.store(TIDY))
    await stranger.session("Hello", identity_id="idn_1", template_id="tmpl_1")

    dream = await workspace.dream(pair_input())

    assert stores[0] != stores[1]
    assert (await workspace.get(f"/dreams/{dream['id']}/report"))["sessions"] == []
    assert await stranger.files(await stranger.mounted()) == {}


async def test_a_pause_holds_one_workspace_only(paused, stranger):
    waiting = await paused.post("/dreams", {"inputs": [store_input(await paused.store(TIDY))]})

    await stranger.dream(store_input(await stranger.store(TIDY)))

    queue, other = await paused.get("/queue"), await stranger.get("/queue")
    assert (queue["paused"], queue["pending"], queue["running"]) == (True, 1, 0)
    assert (queue["oldest_pending_at"], queue["live_workers"]) == (waiting["created_at"], 1)
    assert (other["paused"], other["pending"], other["oldest_pending_at"]) == (False, 0, None)
    await paused.post("/queue/resume")
    await paused.reaches(waiting["id"], "completed")
