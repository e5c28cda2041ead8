"""The Dream object, as HTTP and Kafka show it."""

import re

import pytest

from tests.harness.samples import NEW_FACT, NEW_FACT_WORD, TIDY, UNTIDY
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, sessions_input, store_input

TWELVE_KEYS = {
    *("id", "type", "status", "inputs", "outputs", "model", "instructions", "usage", "error"),
    *("created_at", "ended_at", "archived_at"),
}
COUNTS = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
UTC_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")


async def test_a_new_dream_is_pending_with_the_documented_defaults(paused):
    inputs = [store_input(await paused.store(TIDY))]

    response = await paused.http.post("/dreams", json={"inputs": inputs})

    dream = response.json()
    assert response.status_code == 201
    assert await paused.get(f"/dreams/{dream['id']}") == dream
    assert re.fullmatch(r"drm_[0-9a-f]{32}", dream.pop("id"))
    assert UTC_TIME.fullmatch(dream.pop("created_at"))
    assert dream == {
        "type": "dream",
        "status": "pending",
        "inputs": inputs,
        "outputs": [],
        "model": {"id": "auto"},
        "instructions": "",
        "usage": dict.fromkeys(COUNTS, 0),
        "error": None,
        "ended_at": None,
        "archived_at": None,
    }


async def test_every_reply_and_message_has_the_same_twelve_keys(workspace):
    dream_id, request = new_dream_id(), {"inputs": [store_input(await workspace.store(TIDY))]}

    reply = await workspace.send(workspace.command("requested", dream_id, request))
    ended = await workspace.reaches(dream_id, "completed")
    archived = await workspace.post(f"/dreams/{dream_id}/archive")
    events = await workspace.events(dream_id, until="dream.archived")
    listed = await workspace.listed("/dreams", include_archived="true")

    for dream in [reply["data"]["dream"], ended, archived, *listed, *(e["data"]["dream"] for e in events)]:
        assert dream.keys() == TWELVE_KEYS
    assert [event["data"]["dream"] for event in events[-2:]] == [ended, archived]
    assert UTC_TIME.fullmatch(archived["ended_at"])
    assert UTC_TIME.fullmatch(archived["archived_at"])


@pytest.mark.parametrize(
    ("submitted", "shown"),
    [
        (None, {"id": "auto"}),
        ("", {"id": "auto"}),
        ("lite", {"id": "lite"}),
        ({"id": "ultimate"}, {"id": "ultimate"}),
        ({"id": "auto", "effort": "high"}, {"id": "auto", "effort": "high"}),
        ({"id": "lite", "context_window": 200_000}, {"id": "lite", "context_window": 200_000}),
    ],
)
async def test_the_model_shows_only_what_was_submitted(paused, submitted, shown):
    dream_id = await paused.start(store_input(await paused.store()), model=submitted)

    assert (await paused.get(f"/dreams/{dream_id}"))["model"] == shown


async def test_inputs_and_instructions_come_back_as_submitted(paused):
    sessions = sessions_input(await paused.session("Hello"))
    inputs = [sessions, store_input(await paused.store()), sessions]
    instructions = " 🌙\r\n" * 1024

    dream = await paused.get(f"/dreams/{await paused.start(*inputs, instructions=instructions)}")

    assert (dream["inputs"], dream["instructions"]) == (inputs, instructions)


async def test_events_count_from_one_and_match_the_log(workspace):
    store = await workspace.store(UNTIDY)
    dream_id = await workspace.start(store_input(store))

    events = await workspace.events(dream_id, until="completed")

    changes = [event["data"] for event in events if event["type"] == "dream.status-changed"]
    assert [(change["previous_status"], change["dream"]["status"]) for change in changes] == [
        (None, "pending"),
        ("pending", "running"),
        ("running", "completed"),
    ]
    assert {change["input_memory_store_id"] for change in changes} == {store}
    assert [event["data"]["version"] for event in events] == list(range(1, len(events) + 1))
    assert {event["workspace"] for event in events} == {workspace.name}
    await workspace.ended(dream_id)
    assert await workspace.get(f"/dreams/{dream_id}/events") == {"data": events}
    assert await workspace.get(f"/dreams/{dream_id}/events", after_version=2) == {"data": events[2:]}


async def test_events_are_keyed_by_dream_and_hold_no_memory_or_transcript_text(workspace):
    inputs = store_input(await workspace.store(UNTIDY)), sessions_input(await workspace.session(NEW_FACT))
    dream_id = await workspace.start(*inputs)
    await workspace.events(dream_id, until="completed")

    records = await workspace.topics.records("events", lambda record: dream_id.encode() in record.value)

    assert {record.key for record in records} == {dream_id.encode()}
    for word in ("peanuts", "nurse", NEW_FACT_WORD):
        assert not any(word.encode() in record.value for record in records)


async def test_usage_is_the_sum_of_what_each_model_processed(workspace):
    inputs = store_input(await workspace.store(UNTIDY)), sessions_input(await workspace.session(NEW_FACT))
    dream = await workspace.dream(*inputs)

    by_model = (await workspace.events(dream["id"], until="completed"))[-1]["data"]["usage_by_model"]

    assert dream["usage"]["input_tokens"] > 0
    assert dream["usage"] == {count: sum(model[count] for model in by_model) for count in COUNTS}
    assert all(model["local"] for model in by_model)
    assert (await workspace.get(f"/dreams/{dream['id']}/report"))["usage_by_model"] == by_model


async def test_a_running_dream_shows_its_progress_and_running_totals(stack, workspace):
    gate = stack.gate()
    inputs = store_input(await workspace.store(UNTIDY)), sessions_input(await workspace.session(NEW_FACT))
    dream_id = await workspace.start(*inputs, instructions=gate.instructions)
    await gate.reached()

    gate.hosts[0].progress("reading", 3, 7)

    expected = {"phase": "reading", "done": 3, "total": 7}
    await eventually(lambda: workspace.get(f"/dreams/{dream_id}/progress"), expected.__eq__)
    await workspace.events(dream_id, until="dream.usage-updated")
    dream = await eventually(
        lambda: workspace.get(f"/dreams/{dream_id}"), lambda dream: dream["usage"]["input_tokens"]
    )
    assert (dream["status"], dream["outputs"], dream["ended_at"]) == ("running", [], None)
    gate.open()
