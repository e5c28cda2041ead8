import pytest

from dreamd.commands import service as commands
from dreamd.operations.dead_letters import CannotReplay, listed, replay_named, replay_waiting, standing
from tests.harness.samples import TIDY
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, store_input


@pytest.fixture
async def stack(new_stack):
    return await new_stack("api", "commands", kafka_partitions=1)


async def waiting(stack, count):
    await eventually(lambda: standing(stack.settings), lambda stand: stand.lag == count)
    return (await listed(stack.settings, everything=False, limit=100))[0]


async def test_a_command_that_fails_again_is_replayed_only_by_name_and_takes_effect_once(stack, monkeypatch):
    async def fault(*_):
        raise ZeroDivisionError

    workspace, settings = await stack.workspace(), stack.settings
    command = workspace.command(
        "requested", new_dream_id(), {"inputs": [store_input(await workspace.store(TIDY))]}
    )
    with monkeypatch.context() as faulty_release:
        faulty_release.setattr(commands, "answer_all", fault)
        await stack.topics.send(command, key=command["subject"], headers=[("team", b"billing")])
        [first] = await waiting(stack, 1)
        assert (first.id, first.verdict) == ("0:0", "replayable")
        assert first.reason == "Handling it raised ZeroDivisionError."
        assert first.origin == f"{settings.topic_prefix}.commands:0:0"

        assert (await replay_waiting(settings)).replayed == ["0:0"]
        [second] = await waiting(stack, 1)
        assert (second.id, second.verdict) == ("0:1", "failed_again")
        _, record = await stack.topics.records("dead-letters", at_least=2)
        assert (record.key.decode(), dict(record.headers)["team"]) == (command["subject"], b"billing")

        again = await replay_waiting(settings)
        assert (again.replayed, again.passed_over) == ([], {"failed_again": 1})
        assert await waiting(stack, 0) == []

    assert (await replay_named(settings, [(0, 1), (0, 0), (0, 1)])).replayed == ["0:1", "0:0"]
    reply, repeat = await workspace.replies(command, at_least=2)
    assert reply["type"] == "command.accepted"
    assert repeat == reply
    assert len(await stack.sql("SELECT FROM dreams")) == 1


async def test_what_cannot_be_read_is_listed_and_never_sent_back(stack):
    settings = stack.settings
    await stack.topics.send(b"\xff{not json")
    await stack.topics.send(b"x" * 950_000)

    junk, long = await waiting(stack, 2)
    assert (junk.verdict, junk.preview, junk.bytes) == ("unreadable", "\ufffd{not json", 10)
    assert (long.verdict, len(long.preview)) == ("truncated", 200)
    assert await listed(settings, everything=False, limit=1) == ([junk], True)
    for place, says in (((0, 0), "unreadable"), ((0, 2), "no dead letter 0:2"), ((7, 0), "no dead letter")):
        with pytest.raises(CannotReplay, match=says):
            await replay_named(settings, [place])

    result = await replay_waiting(settings)

    assert (result.replayed, result.passed_over) == ([], {"unreadable": 1, "truncated": 1})
    assert await waiting(stack, 0) == []
    kept, _ = await listed(settings, everything=True, limit=100)
    assert [(letter.id, letter.waiting) for letter in kept] == [("0:0", False), ("0:1", False)]
