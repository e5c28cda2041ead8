"""Dreams with nothing new end in batches, among others that need a slot."""

import asyncpg

from tests.harness.samples import TIDY
from tests.harness.workspace import output_of, store_input


async def _settled_store(workspace):
    return output_of(await workspace.dream(store_input(await workspace.store(TIDY))))


async def test_a_sweep_passes_dreams_that_wait_for_a_slot_and_starts_none_of_them(new_stack):
    stack = await new_stack(worker_slots=4)
    workspace, gate = await stack.workspace(), stack.gate()
    settled, new = store_input(await _settled_store(workspace)), store_input(await workspace.store(TIDY))
    await workspace.post("/queue/pause")
    quick = [await workspace.start(settled) for _ in range(3)]
    slow = [await workspace.start(new, instructions=gate.instructions) for _ in range(6)]
    quick += [await workspace.start(settled) for _ in range(10)]
    await workspace.post("/queue/resume")

    await gate.reached(3)
    outputs = {output_of(await workspace.ended(dream_id)) for dream_id in quick}
    queue = await workspace.get("/queue")
    assert (len(outputs), queue["running"], queue["pending"]) == (13, 3, 3)
    events = await workspace.events(quick[-1], until="completed")
    assert [event["data"]["dream"]["status"] for event in events] == ["pending", "running", "completed"]
    assert await workspace.files(outputs.pop()) == TIDY

    gate.open()
    assert {(await workspace.ended(dream_id))["status"] for dream_id in slow} == {"completed"}


async def test_a_locked_store_holds_up_only_its_own_dream(new_stack):
    stack = await new_stack()
    workspace = await stack.workspace()
    locked, free = await _settled_store(workspace), await _settled_store(workspace)
    writer = await asyncpg.connect(stack.settings.database_url)
    try:
        await writer.execute("BEGIN")
        await writer.execute("SELECT FROM stores WHERE id = $1 FOR NO KEY UPDATE", locked)
        waiting = await workspace.start(store_input(locked))

        assert (await workspace.dream(store_input(free)))["status"] == "completed"
        assert (await workspace.reaches(waiting, "running"))["ended_at"] is None
    finally:
        await writer.close()
    assert (await workspace.ended(waiting))["status"] == "completed"
