"""A command that meets a database outage is tried again, and never dead-lettered."""

from urllib.parse import urlsplit

import pytest
from prometheus_client import REGISTRY

from tests.harness.samples import TIDY
from tests.harness.servers import run_sql
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, store_input

# What starts and ends each outage of the test's own database.
OUTAGES = {
    "refusing connections": ("ALLOW_CONNECTIONS false", "ALLOW_CONNECTIONS true"),
    "read-only after a failover": ("SET default_transaction_read_only = on", "RESET ALL"),
}


def retries():
    return REGISTRY.get_sample_value("dreamd_retries_total", {"loop": "commands"}) or 0


async def assert_handled_once(workspace, command):
    replies = await workspace.replies(command)
    assert {(reply["id"], reply["type"]) for reply in replies} == {(replies[0]["id"], "command.accepted")}
    assert len((await workspace.get(f"/dreams/{command['subject']}/events"))["data"]) == 1
    assert await workspace.topics.records("dead-letters", at_least=0) == []


async def request_for(workspace):
    return workspace.command(
        "requested", new_dream_id(), {"inputs": [store_input(await workspace.store(TIDY))]}
    )


@pytest.mark.parametrize("case", OUTAGES)
async def test_a_command_waits_out_an_outage(new_stack, postgres, case):
    stack = await new_stack("api", "commands")
    workspace = await stack.workspace()
    command, name = await request_for(workspace), urlsplit(stack.settings.database_url).path[1:]

    async def alter(clause):
        await run_sql(postgres, f"ALTER DATABASE {name} {clause}")
        hang_up = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1"
        await run_sql(postgres, hang_up, name)

    await alter(OUTAGES[case][0])
    before = retries()
    await stack.topics.send(command)
    await eventually(lambda: retries() >= before + 3)
    refused = await workspace.http.post("/memory_stores", json={"name": "notes"})
    await alter(OUTAGES[case][1])

    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "service_unavailable")
    await assert_handled_once(workspace, command)
