"""Each way in which a dream fails. None leaves a store behind."""

import pytest

from dreamd.consolidation.host import ModelError
from tests.harness.samples import NEW_FACT, NEW_FACT_WORD, SMALL_TALK, TIDY, UNTIDY
from tests.harness.waiting import eventually
from tests.harness.workspace import output_of, pair_input, sessions_input, store_input


def cause(dream):
    """The error without its message."""
    assert (dream["status"], dream["outputs"]) == ("failed", [])
    assert dream["ended_at"]
    assert dream["error"]["message"]
    return {key: value for key, value in dream["error"].items() if key != "message"}


async def test_an_empty_store_with_no_sessions_has_no_output(workspace):
    dream = await workspace.dream(store_input(await workspace.store()))

    assert cause(dream) == {"type": "no_output"}
    assert len(await workspace.listed("/memory_stores")) == 1


async def test_a_dream_with_no_output_still_records_how_far_it_read(workspace):
    await workspace.session(SMALL_TALK, identity_id="idn_1", template_id="tmpl_1")
    empty = await workspace.mounted()

    assert cause(await workspace.dream(pair_input())) == {"type": "no_output"}

    assert await workspace.mounted() == empty
    unread = await workspace.session(NEW_FACT, identity_id="idn_1", template_id="tmpl_1")
    dream = await workspace.dream(pair_input())
    report = await workspace.get(f"/dreams/{dream['id']}/report")
    assert [session["session_id"] for session in report["sessions"]] == [unread]
    assert NEW_FACT_WORD in "".join((await workspace.files(output_of(dream))).values())


@pytest.mark.parametrize("while_running", [False, True])
@pytest.mark.parametrize("deleted", ["memory_store", "session"])
async def test_an_input_deleted_after_the_request_is_unavailable(stack, paused, deleted, while_running):
    gate = stack.gate()
    ids = {"memory_store": await paused.store(TIDY), "session": await paused.session(NEW_FACT)}
    inputs = store_input(ids["memory_store"]), sessions_input(ids["session"])
    dream_id = await paused.start(*inputs, instructions=gate.instructions)
    if while_running:
        await paused.post("/queue/resume")
        await gate.reached()

    await paused.delete(f"/{deleted}s/{ids[deleted]}")
    await paused.post("/queue/resume")
    gate.open()

    assert cause(await paused.ended(dream_id)) == {
        "type": "input_unavailable",
        "code": f"{deleted}_unavailable",
    }
    assert {store["id"] for store in await paused.listed("/memory_stores")} <= {ids["memory_store"]}


@pytest.mark.parametrize("code", ["model_unavailable", "model_reply_invalid"])
async def test_a_model_error_fails_the_dream_and_keeps_its_usage(stack, workspace, code):
    gate, store = stack.gate(), await workspace.mount(await workspace.store(UNTIDY))
    await workspace.session(NEW_FACT, identity_id="idn_1", template_id="tmpl_1")
    gate.fail(ModelError(code, "The provider said \x00\ud83d"))

    dream = await workspace.dream(pair_input(), instructions=gate.instructions)

    assert cause(dream) == {"type": "model_error", "code": code}
    assert dream["usage"]["input_tokens"] == sum(model.input_tokens for model in gate.hosts[0].spent()) > 0
    assert [found["id"] for found in await workspace.listed("/memory_stores")] == [store]
    assert await workspace.mounted() == store


async def test_a_bug_is_an_internal_error_that_leaks_no_text_and_spares_the_worker(stack, workspace):
    gate, store = stack.gate(), store_input(await workspace.store(TIDY))
    gate.fail(ValueError("cannot parse 'The user lives in Lisbon.'"))

    dream = await workspace.dream(store, instructions=gate.instructions)

    assert cause(dream) == {"type": "internal_error"}
    assert "Lisbon" not in dream["error"]["message"]
    assert output_of(await workspace.dream(store))


async def test_past_its_deadline_a_dream_times_out_and_its_work_stops(new_stack):
    stack = await new_stack("api", "projector")
    workspace, gate = await stack.workspace(), stack.gate()
    dream_id = await workspace.start(store_input(await workspace.store(TIDY)), instructions=gate.instructions)

    await stack.start("worker", dream_timeout_seconds=1)

    assert cause(await workspace.ended(dream_id)) == {"type": "timeout"}
    await eventually(lambda: gate.interruptions == len(gate.materials))
    assert len(await workspace.listed("/memory_stores")) == 1
