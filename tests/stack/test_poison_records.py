"""No record stops the command consumer, and none vanishes: each is answered or becomes a dead letter."""

import json
from uuid import uuid4

import pytest
from aiokafka.producer import message_accumulator, producer
from aiokafka.record.default_records import _DefaultRecordBatchBuilderPy

from tests.harness.samples import TIDY
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, pair_input, store_input

NO_CLOUDEVENT = {
    "null value": None,
    "empty": b"",
    "not UTF-8": b"\xff\xfe\xfd",
    "not JSON": b"dream, please",
    "cut short": b'{"specversion": "1.0", "id": ',
    "a list": b"[]",
    "JSON null": b"null",
    "no attributes": b'{"inputs": []}',
    "no id": b'{"specversion": "1.0", "source": "tests", "type": "dream.requested"}',
    "numeric id": b'{"specversion": "1.0", "id": 7, "source": "tests", "type": "dream.requested"}',
    "deep nesting": b"[" * 30_000 + b"]" * 30_000,
    "a huge number": b"9" * 50_000,
    "large": b"x" * 900_000,
}

# The attribute, and the JSON text that takes its place in a command that is otherwise well formed.
POISONED = {
    "NUL in id": ("id", r'"a\u0000b"'),
    "surrogate in id": ("id", r'"a\ud800b"'),
    "id too long for an index": ("id", json.dumps("".join(uuid4().hex for _ in range(1000)))),
    "NUL in source": ("source", r'"a\u0000b"'),
    "NUL in subject": ("subject", r'"a\u0000b"'),
    "surrogate in subject": ("subject", r'"\udc00"'),
    "object as subject": ("subject", "{}"),
    "NUL in workspace": ("workspace", r'"a\u0000b"'),
    "surrogate in workspace": ("workspace", r'"\ud800"'),
    "empty workspace": ("workspace", '""'),
    "list as workspace": ("workspace", "[]"),
    "unknown type": ("type", '"dream.painted"'),
    "surrogate in type": ("type", r'"\ud800"'),
    "list as type": ("type", "[]"),
    "another specversion": ("specversion", '"0.3"'),
    "NUL in traceparent": ("traceparent", r'"\u0000"'),
    "null data": ("data", "null"),
    "text as data": ("data", '"inputs"'),
    "NaN": ("data", '{"inputs": NaN, "model": {"id": "lite", "context_window": Infinity}}'),
    "surrogate in instructions": ("data", r'{"inputs": [], "instructions": "\ud83d"}'),
    "surrogate as a key": ("data", r'{"inputs": [], "\ud83d\u0000": 1}'),
    "surrogate as an input's type": ("data", r'{"inputs": [{"type": "\ud83d\u0000"}]}'),
    "deep data": ("data", '{"inputs": ' + "[" * 500 + "]" * 500 + "}"),
    "over 64 KiB": ("padding", json.dumps("x" * 65_536)),
}


async def assert_still_consuming(workspace):
    command = workspace.command("cancel-requested", new_dream_id())
    await workspace.topics.send(command, partition=0)
    [reply] = await workspace.replies(command)
    assert reply["type"] == "command.accepted"


@pytest.mark.parametrize("case", NO_CLOUDEVENT)
async def test_a_record_that_is_no_cloudevent_becomes_a_dead_letter(workspace, case):
    key, own_header = uuid4().bytes, ("trace", b"\xff\x00")

    sent = await workspace.topics.send(NO_CLOUDEVENT[case], key=key, headers=[own_header], partition=0)

    [letter] = await workspace.topics.records("dead-letters", lambda record: record.key == key)
    assert letter.value == NO_CLOUDEVENT[case]
    assert own_header in letter.headers
    headers = dict(letter.headers)
    assert headers["dreamd-reason"]
    origin = [headers[f"dreamd-origin-{part}"].decode() for part in ("topic", "partition", "offset")]
    assert origin == [sent.topic, "0", str(sent.offset)]
    await assert_still_consuming(workspace)


@pytest.mark.parametrize("case", POISONED)
async def test_a_poisoned_command_is_rejected_or_becomes_a_dead_letter(workspace, case):
    attribute, poison = POISONED[case]
    command = workspace.command("requested", new_dream_id(), {"inputs": [pair_input()]})
    value = json.dumps(command | {attribute: "POISON"}).replace('"POISON"', poison).encode()

    await workspace.topics.send(value, partition=0)

    def answers(reply):
        return reply.get("subject") == command["subject"] or reply["data"]["command_id"] == command["id"]

    async def outcomes():
        replies = await workspace.topics.messages("replies", answers, at_least=0)
        letters = await workspace.topics.records("dead-letters", lambda r: r.value == value, at_least=0)
        return [reply["type"] for reply in replies] + ["dead letter"] * len(letters)

    assert await eventually(outcomes) in (["command.rejected"], ["dead letter"])
    await assert_still_consuming(workspace)


async def test_a_dead_letter_that_the_broker_might_refuse_is_cut_and_marked(workspace):
    key = uuid4().bytes

    await workspace.topics.send(b"x" * 1_048_400, key=key, partition=0)

    [letter] = await workspace.topics.records("dead-letters", lambda record: record.key == key)
    assert (letter.value, dict(letter.headers)["dreamd-truncated"]) == (b"x" * 900_000, b"true")
    await assert_still_consuming(workspace)


async def test_a_header_name_that_is_not_utf8_does_not_stop_the_consumer(new_stack, monkeypatch):
    """Brokers accept it and clients written in C send it, but aiokafka raises on reading it."""

    class Latin1(str):
        def encode(self, *_):
            return super().encode("latin-1")

    workspace = await (await new_stack("api", "commands")).workspace()
    with monkeypatch.context() as patch:
        for module in (producer, message_accumulator):
            patch.setattr(module, "DefaultRecordBatchBuilder", _DefaultRecordBatchBuilderPy)
        await workspace.topics.send(b"{}", headers=[(Latin1("clé"), b"1")], partition=0)

    await assert_still_consuming(workspace)


async def test_binary_mode_with_broken_headers_becomes_a_dead_letter(workspace):
    key = uuid4().bytes
    headers = [("ce_specversion", b"1.0"), ("ce_id", b"\xff"), ("ce_source", None), ("content-type", None)]

    await workspace.topics.send(b"{}", key=key, headers=headers, partition=0)

    await workspace.topics.records("dead-letters", lambda record: record.key == key)
    await assert_still_consuming(workspace)


async def test_junk_on_the_event_topic_stops_neither_the_projector_nor_the_worker(new_stack):
    stack = await new_stack(kafka_partitions=1)
    workspace = await stack.workspace()
    ours = {"specversion": "1.0", "id": "a\x00", "source": "dreamd", "type": "dream.status-changed"}
    forged = [
        ours | {"subject": subject, "data": {"version": version, "dream": {"status": "canceled"}}}
        for subject in (new_dream_id(), "\ud800", None)
        for version in (1, 10**30, "one")
    ]

    for junk in [*NO_CLOUDEVENT.values(), *forged, *(event | {"id": "evt_1"} for event in forged)]:
        await stack.topics.send(junk, key="junk", topic="events")

    dream = await workspace.dream(store_input(await workspace.store(TIDY)))
    assert await workspace.listed("/dreams") == [dream]
    assert dream["status"] == "completed"
