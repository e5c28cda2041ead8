"""Starting, stopping and watching the services."""

import asyncio

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.samples import TIDY
from tests.harness.workspace import new_dream_id, output_of, store_input


@pytest.fixture
async def anonymous(stack):
    async with httpx.AsyncClient(base_url=stack.url, trust_env=False) as client:
        yield client


async def test_two_of_each_service_start_at_once_on_an_empty_database_and_share_the_work(new_stack):
    stack = await new_stack(*["api", "commands", "projector", "worker"] * 2)
    workspace, gate = await stack.workspace(), stack.gate()
    gate.open()
    request = {"inputs": [store_input(await workspace.store(TIDY))], "instructions": gate.instructions}
    commands = [workspace.command("requested", new_dream_id(), request) for _ in range(10)]

    await asyncio.gather(*map(workspace.send, commands))

    for command in commands:
        await workspace.reaches(command["subject"], "completed")
    assert len(gate.materials) == 10
    assert len(await workspace.listed("/memory_stores")) == 11
    assert (await workspace.get("/queue"))["live_workers"] == 2


async def test_each_service_catches_up_on_what_happened_before_it_started(new_stack):
    stack = await new_stack("api", "commands")
    workspace = await stack.workspace()
    request = {"inputs": [store_input(await workspace.store(TIDY))]}
    dream_id = (await workspace.send(workspace.command("requested", new_dream_id(), request)))["subject"]

    await stack.start("worker")
    await workspace.events(dream_id, until="completed")
    await workspace.refused(404, "GET", f"/dreams/{dream_id}")
    assert (await workspace.get("/queue"))["projection_lag_seconds"] > 0
    await stack.start("projector")

    assert output_of(await workspace.ended(dream_id))
    assert (await workspace.get("/queue"))["projection_lag_seconds"] == 0


@pytest.mark.parametrize("route", ["/healthz", "/readyz", "/docs", "/openapi.json"])
async def test_health_and_docs_need_no_key(anonymous, route):
    assert (await anonymous.get(route)).status_code == 200


async def test_metrics_count_dreams_and_hold_no_ids_or_text(anonymous, workspace):
    async def completed():
        text = (await anonymous.get("/metrics")).text
        samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
        return sum(s.value for s in samples if s.name.endswith("_total") and "completed" in s.labels.values())

    before, store = await completed(), await workspace.store(TIDY)
    dream = await workspace.dream(store_input(store))

    assert await completed() > before
    text = (await anonymous.get("/metrics")).text
    assert not any(private in text for private in (dream["id"], store, workspace.key, "Lisbon"))


async def test_one_workspaces_backlog_does_not_hold_up_another(new_stack):
    stack = await new_stack("api", "projector", "worker", worker_slots=4)
    busy, quiet, gate = await stack.workspace(), await stack.workspace(), stack.gate()
    store = store_input(await busy.store(TIDY))
    for _ in range(8):
        await busy.start(store, instructions=gate.instructions)
    await gate.reached(times=3)

    assert output_of(await quiet.dream(store_input(await quiet.store(TIDY))))
    assert (await busy.get("/queue"))["pending"] == 5
