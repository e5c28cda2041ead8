"""librdkafka, through confluent-kafka, with its own partitioner and codecs."""

import asyncio
import json
from uuid import uuid4

import pytest
from confluent_kafka import Consumer, Producer

from tests.harness.published_schemas import check_message
from tests.harness.samples import TIDY
from tests.harness.waiting import PATIENCE_SECONDS, eventually
from tests.harness.workspace import new_dream_id, store_input

# Repetitive, because librdkafka sends a batch as it is unless compression makes it smaller.
INSTRUCTIONS = "Keep it short. " * 200


def structured(command):
    return {"value": json.dumps(command), "headers": {"content-type": "application/cloudevents+json"}}


def bare(command):
    return {"value": json.dumps(command)}


def binary(command):
    headers = {f"ce_{name}": value for name, value in command.items() if name != "data"}
    value = json.dumps(command["data"]) if "data" in command else None
    return {"value": value, "headers": headers | {"content-type": "application/json"}}


@pytest.fixture(scope="module")
def receive(stack):
    """`await receive(where)`: every message so far that matches, once one does."""
    prefix, messages = stack.settings.topic_prefix, []
    servers = {"bootstrap.servers": stack.settings.kafka_bootstrap_servers}
    consumer = Consumer(servers | {"group.id": f"{prefix}.{uuid4()}", "auto.offset.reset": "earliest"})
    consumer.subscribe([f"{prefix}.events", f"{prefix}.replies"])

    def matching(where):
        for record in consumer.consume(10_000, timeout=0):
            assert not record.error(), record.error()
            messages.append((record.key(), json.loads(record.value())))
        return [message for key, message in messages if where(key, message)]

    async def until(dream_id, last_type):
        found = await eventually(
            lambda: matching(lambda key, _: key == dream_id.encode()),
            lambda found: any(message["type"] == last_type for message in found),
        )
        for message in found:
            check_message(message)
        return found

    yield until
    consumer.close()


async def publish(stack, encode, command, codec="none"):
    settings, errors = stack.settings, []
    producer = Producer({"bootstrap.servers": settings.kafka_bootstrap_servers, "compression.type": codec})
    topic = f"{settings.topic_prefix}.commands"
    producer.produce(
        topic, key=command["subject"], **encode(command), on_delivery=lambda e, _: errors.append(e)
    )
    await asyncio.to_thread(producer.flush, PATIENCE_SECONDS)
    assert errors == [None]


@pytest.mark.parametrize("encode", [structured, binary])
@pytest.mark.parametrize("codec", ["none", "gzip", "snappy", "lz4", "zstd"])
async def test_a_request_in_each_mode_and_codec(stack, paused, receive, encode, codec):
    request = {"inputs": [store_input(await paused.store())], "instructions": INSTRUCTIONS}
    command = paused.command("requested", new_dream_id(), request)

    await publish(stack, encode, command, codec)

    messages = await receive(command["subject"], "command.accepted")
    reply = next(message["data"] for message in messages if message["type"] == "command.accepted")
    assert (reply["command_id"], reply["dream"]["instructions"]) == (command["id"], INSTRUCTIONS)


@pytest.mark.parametrize("encode", [bare, binary])
async def test_a_dreams_whole_life(stack, workspace, receive, encode):
    dream_id, request = new_dream_id(), {"inputs": [store_input(await workspace.store(TIDY))]}

    await publish(stack, encode, workspace.command("requested", dream_id, request))
    await workspace.ended(dream_id)
    await publish(stack, encode, workspace.command("cancel-requested", dream_id))
    await publish(stack, encode, workspace.command("archive-requested", dream_id))

    await receive(dream_id, "command.rejected")
    data = {}
    for message in {one["id"]: one for one in await receive(dream_id, "dream.archived")}.values():
        data.setdefault(message["type"], []).append(message["data"])
    statuses = [changed["dream"]["status"] for changed in data["dream.status-changed"]]
    assert statuses == ["pending", "running", "completed"]
    assert [reply["error"]["code"] for reply in data["command.rejected"]] == ["dream_not_cancelable"]
