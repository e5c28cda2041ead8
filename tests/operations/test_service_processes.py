"""The four services as `dreamd serve` runs them, and the operator's commands beside them."""

import asyncio
import json
import re
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.embedded.processes import run, started
from tests.harness.samples import UNTIDY
from tests.harness.servers import run_sql
from tests.harness.stack import SERVICES, running_stack
from tests.harness.waiting import eventually
from tests.harness.workspace import new_dream_id, output_of, pair_input

TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"


@pytest.fixture(scope="module")
async def deployed(tmp_path_factory, kafka, postgres):
    folder = tmp_path_factory.mktemp("services")
    async with (
        running_stack(kafka, postgres, None, services=()) as stack,
        httpx.AsyncClient(timeout=60) as http,
    ):
        names = ("database_url", "kafka_bootstrap_servers", "topic_prefix", "kafka_partitions")
        variables = {name: getattr(stack.settings, name) for name in names}
        with ExitStack() as exits:
            services = {
                name: exits.enter_context(started(folder / name, "serve", name, port=0, **variables))
                for name in SERVICES
            }
            urls = {}

            async def get(name, route):
                return await http.get(urls[name] + route)

            async def dreamd(*arguments):
                return await asyncio.to_thread(run, *arguments, **variables)

            for name, service in services.items():
                await service.says("listens on")
                urls[name] = re.search(r"listens on (\S+)", service.output)[1]
                await eventually(lambda name=name: get(name, "/readyz"), lambda r: r.is_success, seconds=500)
            stack.url = urls["api"]
            yield SimpleNamespace(stack=stack, services=services, get=get, dreamd=dreamd)


async def logged(service, event, **fields):
    def lines():
        parsed = (json.loads(line) for line in service.output.splitlines() if line.endswith("}"))
        return [line for line in parsed if line["event"] == event and fields.items() <= line.items()]

    return await eventually(lines)


async def pair_dream(workspace, **attributes):
    await workspace.mount(await workspace.store(UNTIDY))
    return workspace.command("requested", new_dream_id(), {"inputs": [pair_input()]}, **attributes)


@pytest.mark.parametrize("carrier", ["attribute", "kafka header", "http header"])
async def test_a_traceparent_reaches_the_events_and_the_logs(deployed, carrier):
    workspace = await deployed.stack.workspace()
    command = await pair_dream(workspace, **({"traceparent": TRACE} if carrier == "attribute" else {}))
    dream_id = command["subject"]
    if carrier == "http header":
        response = await workspace.http.post("/dreams", json=command["data"], headers={"traceparent": TRACE})
        dream_id = response.json()["id"]
    else:
        headers = [("traceparent", TRACE.encode())] if carrier == "kafka header" else None
        await workspace.topics.send(command, headers=headers)
        assert (await workspace.replies(command))[0]["traceparent"] == TRACE
        await logged(deployed.services["commands"], "command accepted", dream_id=dream_id, traceparent=TRACE)

    events = await workspace.events(dream_id, until="completed")

    assert [event.get("traceparent") for event in events] == [TRACE] * 3
    await logged(deployed.services["worker"], "dream ended", dream_id=dream_id, traceparent=TRACE)


async def test_a_malformed_traceparent_is_ignored(deployed):
    workspace = await deployed.stack.workspace()
    command = await pair_dream(workspace, traceparent="not-a-trace")

    assert (await workspace.send(command))["type"] == "command.accepted"
    assert not any(
        event.get("traceparent") for event in await workspace.events(command["subject"], until="completed")
    )


async def test_each_service_exports_the_metrics_of_its_own_work(deployed):
    async def exported(service):
        families = text_string_to_metric_families((await deployed.get(service, "/metrics")).text)
        return {sample.name for family in families for sample in family.samples if sample.value > 0}

    workspace, held = await deployed.stack.workspace(), await deployed.stack.workspace()
    await held.post("/queue/pause")
    await held.send(await pair_dream(held))
    await workspace.topics.send(b"junk")
    await workspace.send(command := await pair_dream(workspace))
    assert output_of(await workspace.ended(command["subject"]))

    for service, names in {
        "api": {"http_request_duration_seconds_count"},
        "commands": {"commands_total", "dead_letters_total"},
        "worker": {"dreams_ended_total", "dream_duration_seconds_count", "tokens_total"},
        "projector": {"events_projected_total", "pending_dreams", "live_workers"},
    }.items():
        await eventually(lambda service=service: exported(service), {f"dreamd_{n}" for n in names}.issubset)
    assert "dreamd_runnable_dreams" not in (await deployed.get("worker", "/metrics")).text


async def test_the_operators_commands_print_safe_text_or_json_and_set_their_status(deployed):
    stack, dreamd = deployed.stack, deployed.dreamd
    workspace = await stack.workspace("red\x1b[31m")
    await workspace.post("/queue/pause")
    await workspace.mount(await workspace.store(UNTIDY))
    dream_id = await workspace.start(pair_input())
    await stack.topics.send(b"\x1b]0;title\x07")
    await stack.topics.records("dead-letters", lambda record: b"title" in record.value)
    await eventually(lambda: stack.sql("SELECT FROM outbox"), lambda rows: not rows)
    await stack.sql("UPDATE read_model SET dream = '{}' WHERE id = $1", dream_id)

    doctor, strict, letters, rebuilt, unknown, rewound = await asyncio.gather(
        dreamd("doctor"),
        dreamd("doctor", "--strict", "--json"),
        dreamd("dead-letters", "list"),
        dreamd("rebuild-read-model", "--json"),
        dreamd("dead-letters", "replay", "0:999"),
        dreamd("rewind-commands"),
    )

    assert (doctor.returncode, strict.returncode, json.loads(strict.stdout)["healthy"]) == (0, 1, False)
    assert r"red\x1b[31m (1 pending)" in doctor.stdout
    assert r"\x1b]0;title\x07" in letters.stdout
    assert "\x1b" not in doctor.stdout + letters.stdout
    assert json.loads(rebuilt.stdout) == {"dreams": len(await stack.sql("SELECT FROM dreams"))}
    assert (await workspace.get(f"/dreams/{dream_id}"))["status"] == "pending"
    assert (unknown.returncode, rewound.returncode) == (3, 4)
    assert "stop every `dreamd serve commands`" in rewound.stderr


async def test_without_its_database_each_service_is_alive_but_not_ready_and_then_recovers(deployed, postgres):
    database = urlsplit(deployed.stack.settings.database_url).path[1:]

    async def readiness(name, status):
        response = await eventually(lambda: deployed.get(name, "/readyz"), lambda r: r.status_code == status)
        return response.json()["checks"]

    await run_sql(postgres, f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
    await run_sql(
        postgres, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", database
    )
    for name in SERVICES:
        assert (await readiness(name, 503))[f"{name}.postgres"] is False
        assert (await deployed.get(name, "/healthz")).status_code == 200

    await run_sql(postgres, f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")
    for name in SERVICES:
        needs = {"postgres"} if name == "api" else {"postgres", "kafka"}
        assert await readiness(name, 200) == {f"{name}.{server}": True for server in needs}
