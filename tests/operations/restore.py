"""The restore of docs/operations.md, step by step, with Kafka ahead of the backup. `make test-restore`."""

import asyncio
import json
import subprocess
from datetime import UTC, datetime

from dreamd.embedded.postgres_account import programs
from dreamd.operations.doctor import examine
from tests.embedded.processes import run
from tests.harness.samples import UNTIDY
from tests.harness.servers import empty_database
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, output_of, store_input


async def postgres_tool(name, *arguments):
    await asyncio.to_thread(subprocess.run, [await programs() / name, *arguments], check=True)


async def dreamd(settings, *arguments):
    names = ("database_url", "kafka_bootstrap_servers", "topic_prefix")
    result = await asyncio.to_thread(run, *arguments, "--json", **{n: getattr(settings, n) for n in names})
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


async def test_a_restore_behind_kafka_regains_every_kafka_command(new_stack, postgres, tmp_path):
    stack = await new_stack("api")
    workspace = await stack.workspace()
    consumers = [await stack.start(name) for name in ("commands", "worker")]
    store = await workspace.store(UNTIDY)

    async def request(store_id=store):
        command = workspace.command("requested", new_dream_id(), {"inputs": [store_input(store_id)]})
        await workspace.send(command)
        return command

    async def completions(command, at_least):
        def completes(event):
            return (event["subject"], event["data"]["dream"]["status"]) == (command["subject"], "completed")

        return await stack.topics.messages("events", completes, at_least=at_least)

    # At the backup, one dream has ended but is not projected, and one waits.
    ended = await request()
    [first_end] = await completions(ended, 1)
    await eventually(lambda: stack.sql("SELECT FROM outbox"), lambda rows: not rows)
    await workspace.post("/queue/pause")
    waiting = await request()
    await postgres_tool("pg_dump", "--format=custom", f"--file={tmp_path}/dump", stack.settings.database_url)

    # All of this happens after the backup.
    since = datetime.now(UTC)
    consumers.append(await stack.start("projector"))
    later, canceled = await request(), await request()
    await workspace.send(workspace.command("cancel-requested", canceled["subject"]))
    on_a_lost_store = await request(await workspace.store(UNTIDY))
    over_http = await workspace.start(store_input(store))
    await workspace.post("/queue/resume")
    for dream_id in (
        ended["subject"],
        waiting["subject"],
        later["subject"],
        on_a_lost_store["subject"],
        over_http,
    ):
        await workspace.reaches(dream_id, "completed")
    for service in consumers:
        await service.stop()

    async with empty_database(postgres) as restored:
        await postgres_tool(
            "pg_restore", "--single-transaction", "--no-owner", f"--dbname={restored}", tmp_path / "dump"
        )
        stack.settings = settings = stack.settings.model_copy(update={"database_url": restored})
        assert await dreamd(settings, "rewind-commands", f"--since={since.isoformat()}") == {"records": 4}
        assert await dreamd(settings, "rewind-commands") == {"records": 2}
        assert await dreamd(settings, "rewind-commands", f"--since={since.isoformat()}") == {"records": 0}
        assert await stack.sql("SELECT FROM read_model") == []
        assert await dreamd(settings, "rebuild-read-model") == {"dreams": 2}
        services = [await stack.start(name) for name in ("commands", "projector", "api")]
        await eventually(
            lambda: examine(settings),
            lambda found: any("1 member and 0 records" in f.summary for f in found if f.check == "commands"),
        )
        services.append(await stack.start("worker"))
        workspace.http.base_url = f"{stack.url}/api/v1/forward"
        await workspace.post("/queue/resume")

        assert await workspace.ended(ended["subject"]) == first_end["data"]["dream"]
        reply, repeat = await workspace.replies(ended, at_least=2)
        assert repeat == reply
        assert len(await completions(ended, 1)) == 1
        for command in (waiting, later):
            before, after = await completions(command, 2)
            assert before["data"]["version"] == after["data"]["version"]
            assert before["id"] != after["id"]
            assert output_of(await workspace.ended(command["subject"])) == output_of(after["data"]["dream"])
            await workspace.refused(404, "GET", f"/memory_stores/{output_of(before['data']['dream'])}")
        await workspace.reaches(canceled["subject"], "canceled")
        replies = await workspace.replies(on_a_lost_store, at_least=2)
        assert [reply["type"] for reply in replies] == ["command.accepted", "command.rejected"]
        await workspace.refused(404, "GET", f"/dreams/{over_http}")
        assert (await dreamd(settings, "doctor", "--strict"))["healthy"]
        for service in services:
            await service.stop()
