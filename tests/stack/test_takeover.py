"""A worker that freezes or stops loses its dreams to another, and can then write nothing."""

import pytest

from dreamd.consolidation.host import ModelError
from tests.harness.samples import UNTIDY
from tests.harness.workspace import output_of, pair_input


async def dream_on_first_worker(stack, *, freeze, **settings):
    workspace, gate = await stack.workspace(), stack.gate(freeze=freeze)
    await workspace.mount(await workspace.store(UNTIDY))
    dream_id = await workspace.start(pair_input(), instructions=gate.instructions)
    worker = await stack.start("worker", own_loop=freeze, **settings)
    await gate.reached()
    return workspace, gate, dream_id, worker


async def logged_statuses(workspace, dream_id):
    events = (await workspace.get(f"/dreams/{dream_id}/events"))["data"]
    return [event["data"]["dream"]["status"] for event in events if event["type"] == "dream.status-changed"]


@pytest.mark.parametrize(
    "late", [None, ModelError("model_unavailable", "Too late.")], ids=["result", "failure"]
)
async def test_a_frozen_workers_dream_is_taken_over_and_its_late_write_is_fenced_off(new_stack, late):
    stack = await new_stack("api", "projector")
    workspace, gate, dream_id, frozen = await dream_on_first_worker(stack, freeze=True, lease_seconds=2)
    await stack.start("worker")
    await gate.reached(times=2)

    gate.thaw(late)
    await frozen.stop()

    assert await logged_statuses(workspace, dream_id) == ["pending", "running"]
    gate.open()
    dream = await workspace.ended(dream_id)
    assert await workspace.mounted() == output_of(dream)
    assert (len(gate.materials), gate.interruptions) == (2, 0)
    assert len(await workspace.listed("/memory_stores")) == 2
    assert await logged_statuses(workspace, dream_id) == ["pending", "running", "completed"]


async def test_a_dream_that_keeps_losing_its_worker_fails(new_stack):
    stack = await new_stack("api", "projector", max_attempts=1)
    workspace, gate, dream_id, frozen = await dream_on_first_worker(stack, freeze=True, lease_seconds=2)

    await stack.start("worker")
    dream = await workspace.reaches(dream_id, "failed")
    gate.open()
    await frozen.stop()

    assert (dream["error"]["type"], dream["error"]["code"]) == ("internal_error", "attempts_exhausted")
    assert len(await workspace.listed("/memory_stores")) == 1
    assert await logged_statuses(workspace, dream_id) == ["pending", "running", "failed"]


async def test_a_worker_that_is_shut_down_hands_over_at_once_and_burns_no_attempt(new_stack):
    stack = await new_stack("api", "projector", max_attempts=1, lease_seconds=3600)
    workspace, gate, dream_id, first = await dream_on_first_worker(stack, freeze=False)
    spent = sum(model.input_tokens for model in gate.hosts[0].spent())

    await first.stop()
    gate.open()
    await stack.start("worker")

    dream = await workspace.ended(dream_id)
    assert output_of(dream) == await workspace.mounted()
    assert dream["usage"]["input_tokens"] >= spent > 0
    assert await logged_statuses(workspace, dream_id) == ["pending", "running", "completed"]


async def test_a_takeover_does_not_restart_the_deadline(new_stack):
    stack = await new_stack("api", "projector", dream_timeout_seconds=3600)
    workspace, gate, dream_id, first = await dream_on_first_worker(stack, freeze=False)
    await first.stop()
    await stack.sql("UPDATE dreams SET started_at = started_at - interval '1 hour'")
    gate.open()

    await stack.start("worker")

    assert (await workspace.reaches(dream_id, "failed"))["error"]["type"] == "timeout"
