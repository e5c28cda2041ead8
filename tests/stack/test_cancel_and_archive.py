import asyncio

import pytest

from tests.harness.samples import NEW_FACT, TIDY, UNTIDY
from tests.harness.waiting import eventually
from tests.harness.workspace import error_of, new_dream_id, pair_input, store_input


async def over_http(workspace, action, dream_id):
    body = (await workspace.http.post(f"/dreams/{dream_id}/{action}")).json()
    return body["error"]["code"] if body["type"] == "error" else body


async def over_kafka(workspace, action, dream_id):
    data = (await workspace.send(workspace.command(f"{action}-requested", dream_id)))["data"]
    return data["error"]["code"] if "error" in data else data["dream"]


@pytest.fixture(params=[over_http, over_kafka])
def ask(request, workspace):
    """Returns the Dream, or the refusal's code."""
    return lambda action, dream_id: request.param(workspace, action, dream_id)


async def dream_in(status, stack, workspace):
    store = store_input(await workspace.store({} if status == "failed" else TIDY))
    if status in ("pending", "canceled"):
        await workspace.post("/queue/pause")
    gate = stack.gate()
    if status != "running":
        gate.open()
    dream_id = await workspace.start(store, instructions=gate.instructions)
    if status == "canceled":
        await workspace.post(f"/dreams/{dream_id}/cancel")
    return await workspace.reaches(dream_id, status)


async def test_a_canceled_pending_dream_never_runs(paused, ask):
    store = store_input(await paused.store(TIDY))
    dream_id = await paused.start(store)

    canceled = await ask("cancel", dream_id)

    assert (canceled["status"], canceled["error"], canceled["outputs"]) == ("canceled", None, [])
    assert canceled["ended_at"]
    assert await ask("cancel", dream_id) == canceled
    await paused.post("/queue/resume")
    await paused.dream(store)
    events = (await paused.get(f"/dreams/{dream_id}/events"))["data"]
    assert [event["data"]["dream"]["status"] for event in events] == ["pending", "canceled"]


async def test_a_cancel_stops_running_work_and_keeps_its_usage(stack, workspace, ask):
    gate, store = stack.gate(), await workspace.mount(await workspace.store(UNTIDY))
    await workspace.session(NEW_FACT, identity_id="idn_1", template_id="tmpl_1")
    dream_id = await workspace.start(pair_input(), instructions=gate.instructions)
    await gate.reached()
    spent = sum(model.input_tokens for model in gate.hosts[0].spent())

    canceled = await ask("cancel", dream_id)

    await eventually(lambda: gate.interruptions == 1)
    dream = await eventually(
        lambda: workspace.get(f"/dreams/{dream_id}"),
        lambda dream: (dream["status"], dream["usage"]["input_tokens"]) == ("canceled", spent),
    )
    assert spent > 0
    assert (dream["ended_at"], dream["outputs"]) == (canceled["ended_at"], [])
    assert [found["id"] for found in await workspace.listed("/memory_stores")] == [store]
    assert await workspace.mounted() == store


async def test_a_cancel_that_races_completion_has_one_winner(stack, workspace):
    gate, store = stack.gate(), store_input(await workspace.store(TIDY))
    dream_ids = [await workspace.start(store, instructions=gate.instructions) for _ in range(8)]
    await gate.reached(times=8)

    gate.open()
    answers = [await over_http(workspace, "cancel", dream_id) for dream_id in dream_ids]

    dreams = await asyncio.gather(*map(workspace.ended, dream_ids))
    told = ["completed" if answer == "dream_not_cancelable" else answer["status"] for answer in answers]
    assert [dream["status"] for dream in dreams] == told
    assert len(await workspace.listed("/memory_stores")) == 1 + told.count("completed")


@pytest.mark.parametrize("status", ["completed", "failed"])
async def test_a_dream_that_ended_cannot_be_canceled(stack, workspace, ask, status):
    dream = await dream_in(status, stack, workspace)

    assert await ask("cancel", dream["id"]) == "dream_not_cancelable"

    await workspace.refused(400, "POST", f"/dreams/{dream['id']}/cancel")
    assert await workspace.get(f"/dreams/{dream['id']}") == dream


@pytest.mark.parametrize("status", ["completed", "failed", "canceled"])
async def test_archiving_sets_the_time_once_and_changes_nothing_else(stack, workspace, ask, status):
    dream = await dream_in(status, stack, workspace)

    archived = await ask("archive", dream["id"])

    assert archived["archived_at"]
    assert archived | {"archived_at": None} == dream
    assert await ask("archive", dream["id"]) == archived
    await eventually(lambda: workspace.get(f"/dreams/{dream['id']}"), archived.__eq__)
    events = (await workspace.get(f"/dreams/{dream['id']}/events"))["data"]
    assert [event["type"] for event in events].count("dream.archived") == 1


@pytest.mark.parametrize("status", ["pending", "running"])
async def test_a_dream_that_has_not_ended_cannot_be_archived(stack, workspace, ask, status):
    dream = await dream_in(status, stack, workspace)

    assert await ask("archive", dream["id"]) == "dream_not_archivable"

    await workspace.refused(400, "POST", f"/dreams/{dream['id']}/archive")
    assert (await ask("cancel", dream["id"]))["archived_at"] is None


async def test_cancel_and_archive_take_no_body_but_an_empty_object(paused):
    dream_id = await paused.start(store_input(await paused.store()))

    for action in ("cancel", "archive"):
        for body in (b'{"reason": "late"}', b"[]", b"nonsense"):
            response = await paused.http.post(f"/dreams/{dream_id}/{action}", content=body)
            assert error_of(response, 400)["code"] == "invalid_request_body"
        assert (await paused.post(f"/dreams/{dream_id}/{action}", {}))["status"] == "canceled"


@pytest.mark.parametrize(
    "route", ["GET ", "POST /cancel", "POST /archive", "GET /events", "GET /progress", "GET /report"]
)
async def test_a_malformed_id_is_400_and_an_unknown_one_404(workspace, route):
    method, suffix = route.split(" ")

    for malformed in ("nope", "drm_123", "drm_" + "A" * 32, new_dream_id() + "%0A", "drm_%00"):
        error = await workspace.refused(400, method, f"/dreams/{malformed}{suffix}")
        assert error["code"] == "invalid_dream_id"
    error = await workspace.refused(404, method, f"/dreams/{new_dream_id()}{suffix}")
    assert error["code"] == "dream_not_found"
