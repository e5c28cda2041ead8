"""Retention, rebuilding the read model, and the queue's figures."""

from dreamd.commands.retention import apply_retention
from dreamd.postgres import queue
from dreamd.postgres.database import open_database
from dreamd.postgres.read_model_rebuild import rebuild
from tests.harness.samples import SMALL_TALK, TIDY
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, output_of, pair_input, store_input

AN_INSTANT = 1e-9


async def retain(stack, **settings):
    settings = stack.settings.model_copy(update=settings)
    async with open_database(settings) as database:
        await apply_retention(settings, database)


async def test_retention_takes_what_is_old_and_by_default_no_store_or_session(new_stack):
    stack = await new_stack()
    workspace = await stack.workspace()
    former = await workspace.mount(await workspace.store(TIDY))
    session = await workspace.session(SMALL_TALK, identity_id="idn_1", template_id="tmpl_1")
    dream_id = new_dream_id()
    await workspace.send(workspace.command("requested", dream_id, {"inputs": [pair_input()]}))
    await workspace.send(workspace.command("cancel-requested", new_dream_id()))
    await workspace.http.post("/memory_stores", json={"name": "a"}, headers={"Idempotency-Key": "k"})
    dream = await workspace.ended(dream_id)
    expiring = ("commands", "early_cancels", "saved_replies", "model_cache")

    async def left():
        events = (await workspace.get(f"/dreams/{dream_id}/events"))["data"]
        tables = [table for table in expiring if await stack.sql(f"SELECT FROM {table}")]
        return [event["data"]["version"] for event in events], tuple(tables)

    async def age(days):
        for table in (*expiring, "events"):
            await stack.sql(f"UPDATE {table} SET created_at = now() - $1 * interval '1 day'", days)

    await retain(stack)
    assert await left() == ([1, 2, 3], expiring)
    await age(29)
    await retain(stack)
    assert await left() == ([1, 2, 3], ("commands", "early_cancels", "model_cache"))
    await age(400)
    await retain(stack)
    assert await left() == ([3], ())
    assert await workspace.files(former) == TIDY
    await workspace.get(f"/sessions/{session}")

    await retain(stack, session_retention_days=AN_INSTANT, superseded_store_retention_days=AN_INSTANT)
    await workspace.refused(404, "GET", f"/memory_stores/{former}")
    await workspace.refused(404, "GET", f"/sessions/{session}")
    assert await workspace.files(output_of(dream)) == TIDY

    await stack.sql("DELETE FROM read_model")
    async with open_database(stack.settings) as database:
        assert await rebuild(database) == 1
    assert await workspace.get(f"/dreams/{dream_id}") == dream


async def test_a_rebuild_mends_wrong_rows_and_drops_strays(new_stack):
    stack = await new_stack("api")
    workspace = await stack.workspace()
    store = await workspace.store(TIDY)
    ids = [await workspace.start(store_input(store)) for _ in range(4)]
    right = await stack.sql("SELECT * FROM read_model ORDER BY id")
    await stack.sql("UPDATE read_model SET status = 'failed' WHERE id = $1", ids[0])
    await stack.sql("UPDATE read_model SET version = 9, status = 'failed' WHERE id = $1", ids[1])
    await stack.sql("UPDATE read_model SET id = $2 WHERE id = $1", ids[2], "drm_" + "f" * 32)

    async with open_database(stack.settings) as database:
        await rebuild(database)

    assert await stack.sql("SELECT * FROM read_model ORDER BY id") == right


async def test_the_queue_shows_what_waits_and_how_far_the_projector_lags(new_stack):
    stack = await new_stack("api", "commands")
    workspace, other = await stack.workspace(), await stack.workspace()
    await workspace.post("/queue/pause")
    request = {"inputs": [store_input(await workspace.store(TIDY))]}
    first = (await workspace.send(workspace.command("requested", new_dream_id(), request)))["data"]["dream"]
    await other.start(store_input(await other.store(TIDY)))

    seen = await workspace.get("/queue")
    async with open_database(stack.settings) as database:
        overall = await database.read(queue.overall)

    assert seen.pop("projection_lag_seconds") > 0
    assert seen == {
        "paused": True,
        "pending": 1,
        "running": 0,
        "oldest_pending_at": first["created_at"],
        "live_workers": 0,
    }
    assert (await other.get("/queue"))["projection_lag_seconds"] == 0
    assert (overall.pending, overall.runnable) == (2, 1)
    assert overall.oldest_pending_seconds > 0 and overall.projection_lag_seconds > 0
    await stack.start("projector")
    await eventually(lambda: workspace.get("/queue"), lambda now: now["projection_lag_seconds"] == 0)
