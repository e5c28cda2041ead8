"""aiokafka cancels tasks of its own when it closes. That must never end the loop that called it."""

import asyncio
import gc
import subprocess
import sys
from contextlib import aclosing
from functools import partial
from uuid import uuid4

import pytest
from aiokafka.errors import KafkaConnectionError

from dreamd.kafka import producer as producers
from dreamd.kafka.connection import deadline
from dreamd.kafka.topics import ensure_topics
from dreamd.runtime.loops import Outage, forever, in_background
from dreamd.runtime.settings import Settings
from tests.harness.waiting import eventually


async def silence(*_, **__):
    await asyncio.Event().wait()


async def refusal(client, *_, **__):
    # Keeps the batch queued for another try, as after a broker's death.
    client.cluster.leader_for_partition = lambda _: None
    raise KafkaConnectionError


@pytest.mark.parametrize("send", [silence, refusal])
async def test_a_send_that_is_never_answered_is_only_an_outage(kafka, monkeypatch, caplog, send):
    gc.collect()
    caplog.clear()
    prefix = f"test-{uuid4().hex[:12]}"
    settings = Settings.model_construct(
        kafka_bootstrap_servers=kafka, topic_prefix=prefix, kafka_partitions=1
    )
    await ensure_topics(settings)
    records = [producers.Record("events", b"key", b"value", [])]

    async with aclosing(producers.Producer(settings)) as producer:
        await producer.publish(records)
        with monkeypatch.context() as patch:
            client = (await producer.connect()).client
            patch.setattr(client, "send", partial(send, client))
            patch.setattr(producers, "deadline", partial(deadline, 0.35))
            [failure] = await asyncio.gather(producer.publish(records), return_exceptions=True)

        assert isinstance(failure, Outage)
        await producer.publish(records)

    del failure, client
    gc.collect()
    assert [record.message for record in caplog.records if record.name == "asyncio"] == []


async def test_a_loop_outlives_a_cancellation_that_was_not_meant_for_it(monkeypatch):
    monkeypatch.setattr("dreamd.runtime.loops._LONGEST_PAUSE_SECONDS", 0.01)
    steps = []

    async def step():
        steps.append(inner := asyncio.Future())
        inner.cancel()
        await inner

    async with in_background(forever("test", step)):
        await eventually(lambda: len(steps) > 1)


def test_only_aiokafkas_abandoned_errors_stay_out_of_the_log():
    script = """
import asyncio
from aiokafka.errors import IllegalGenerationError
from dreamd.runtime.logs import configure_logging

configure_logging("info")
for error in (IllegalGenerationError, ZeroDivisionError):
    asyncio.new_event_loop().create_future().set_exception(error())
"""

    logged = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr

    assert "ZeroDivisionError" in logged
    assert "IllegalGenerationError" not in logged
