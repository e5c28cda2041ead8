"""Commands over Kafka: replies, repeats, early cancels and the ways of writing a CloudEvent."""

import asyncio
import json

import pytest
from aiokafka import AIOKafkaProducer

from tests.harness.published_schemas import check_message
from tests.harness.samples import TIDY
from tests.harness.workspace import new_dream_id, output_of, pair_input, store_input


@pytest.fixture
async def requested(workspace):
    """A valid `dream.requested`, not yet sent."""
    request = {"inputs": [store_input(await workspace.store(TIDY))]}
    return workspace.command("requested", new_dream_id(), request)


def code_of(reply):
    assert reply["type"] == "command.rejected", reply
    return reply["data"]["error"]["code"]


async def test_a_request_is_answered_and_runs_under_the_senders_id(workspace, requested):
    reply = await workspace.send(requested)

    dream_id = requested["subject"]
    assert (reply["type"], reply["subject"]) == ("command.accepted", dream_id)
    assert reply["workspace"] == workspace.name
    assert (reply["data"]["dream"]["id"], reply["data"]["dream"]["status"]) == (dream_id, "pending")
    assert await workspace.files(output_of(await workspace.ended(dream_id))) == TIDY


async def test_the_commands_that_tests_send_fit_the_published_schemas(workspace, requested):
    check_message(requested)
    check_message(workspace.command("cancel-requested", requested["subject"]))
    check_message(workspace.command("archive-requested", requested["subject"], {}))


async def test_a_command_seen_before_gets_its_first_reply_and_has_no_second_effect(workspace, requested):
    first = await workspace.send(requested)
    dream = await workspace.ended(requested["subject"])

    again = await workspace.send(requested)
    under_another_subject = await workspace.send(requested | {"subject": new_dream_id()})

    assert again == under_another_subject == first
    assert [found["id"] for found in await workspace.listed("/dreams")] == [dream["id"]]


async def test_the_same_id_from_another_source_is_another_command(paused, requested):
    await paused.send(requested)
    other = requested | {"source": "another-service", "subject": new_dream_id()}

    assert (await paused.send(other))["data"]["dream"]["id"] == other["subject"]


async def test_retrying_a_rejected_command_needs_a_new_id(workspace):
    command = workspace.command("requested", new_dream_id(), {"inputs": [pair_input()]})
    assert code_of(await workspace.send(command)) == "default_memory_not_found"
    await workspace.mount(await workspace.store(TIDY))

    assert code_of(await workspace.send(command)) == "default_memory_not_found"
    assert (await workspace.send(command | {"id": command["id"] + "-2"}))["type"] == "command.accepted"


async def test_the_same_request_under_a_new_command_id_is_accepted_again(workspace, requested):
    await workspace.send(requested)
    dream = await workspace.ended(requested["subject"])
    await workspace.delete(f"/memory_stores/{dream['inputs'][0]['memory_store_id']}")

    reply = await workspace.send(workspace.command("requested", dream["id"], requested["data"]))

    assert reply["data"]["dream"] == dream


async def test_a_dream_id_that_is_taken_is_a_conflict(stack, paused, requested):
    dream_id, stranger = requested["subject"], await stack.workspace()
    await paused.send(requested)

    changed = paused.command("requested", dream_id, requested["data"] | {"instructions": "Be brief."})
    foreign = stranger.command("requested", dream_id, requested["data"])

    assert code_of(await paused.send(changed)) == "dream_id_conflict"
    assert code_of(await stranger.send(foreign)) == "dream_id_conflict"


async def test_a_cancel_that_overtakes_its_request_still_cancels(workspace, requested):
    dream_id = requested["subject"]

    early = await workspace.send(workspace.command("cancel-requested", dream_id))
    late = await workspace.send(requested)

    assert (early["type"], early["data"]["dream"]) == ("command.accepted", None)
    assert late["data"]["dream"]["status"] == "canceled"
    events = await workspace.events(dream_id, until="canceled")
    assert [event["data"]["dream"]["status"] for event in events] == ["pending", "canceled"]


async def test_an_early_cancel_counts_only_in_its_own_workspace(stack, workspace, requested):
    stranger = await stack.workspace()
    await stranger.send(stranger.command("cancel-requested", requested["subject"]))

    await workspace.send(requested)

    await workspace.reaches(requested["subject"], "completed")


async def test_a_cancel_and_its_request_on_different_partitions_always_end_canceled(paused, requested):
    dream_ids = [new_dream_id() for _ in range(10)]

    for number, dream_id in enumerate(dream_ids):
        pair = (
            paused.command("requested", dream_id, requested["data"]),
            paused.command("cancel-requested", dream_id),
        )
        await asyncio.gather(
            *(paused.topics.send(command, partition=(number + side) % 2) for side, command in enumerate(pair))
        )

    for dream_id in dream_ids:
        await paused.reaches(dream_id, "canceled")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"subject": "drm_123"}, "invalid_dream_id"),
        ({"subject": None}, "invalid_dream_id"),
        ({"type": "dream.cancel-requested"}, "invalid_request_body"),
        ({"type": "dream.archive-requested", "data": {}}, "dream_not_found"),
    ],
)
async def test_a_command_that_cannot_be_obeyed_is_rejected(workspace, requested, change, code):
    assert code_of(await workspace.send(requested | change)) == code


async def test_the_workspace_defaults_to_default(stack):
    default = await stack.workspace("default")
    command = default.command(
        "requested", new_dream_id(), {"inputs": [store_input(await default.store(TIDY))]}
    )
    del command["workspace"]

    assert (await default.send(command))["workspace"] == "default"
    await default.reaches(command["subject"], "completed")


@pytest.mark.parametrize("form", ["header", "header with charset", "binary", "pretty with CRLF and a BOM"])
async def test_each_way_of_writing_a_cloudevent_is_accepted(paused, requested, form):
    attributes = [(f"ce_{name}", value.encode()) for name, value in requested.items() if name != "data"]
    pretty = json.dumps(requested, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    value, headers = {
        "header": (requested, [("content-type", b"application/cloudevents+json")]),
        "header with charset": (
            requested,
            [("content-type", b"application/cloudevents+json; charset=UTF-8")],
        ),
        "binary": (requested["data"], [*attributes, ("content-type", b"application/json")]),
        "pretty with CRLF and a BOM": (pretty, None),
    }[form]

    await paused.topics.send(value, key=requested["subject"], headers=headers)

    [reply] = await paused.replies(requested)
    assert reply["data"]["dream"]["inputs"] == requested["data"]["inputs"]


async def test_a_cancel_in_binary_mode_needs_no_value(paused, requested):
    await paused.send(requested)
    cancel = paused.command("cancel-requested", requested["subject"])

    await paused.topics.send(
        None,
        key=cancel["subject"],
        headers=[(f"ce_{name}", value.encode()) for name, value in cancel.items()],
    )

    [reply] = await paused.replies(cancel)
    assert reply["data"]["dream"]["status"] == "canceled"


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
async def test_the_sender_chooses_the_compression(kafka, stack, paused, requested, codec):
    requested["data"]["instructions"] = "Be brief. " * 400

    async with AIOKafkaProducer(bootstrap_servers=kafka, compression_type=codec) as producer:
        await producer.send_and_wait(
            f"{stack.settings.topic_prefix}.commands", json.dumps(requested).encode()
        )

    [reply] = await paused.replies(requested)
    assert reply["type"] == "command.accepted"
