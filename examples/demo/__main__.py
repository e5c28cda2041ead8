"""`make demo`: one dream, from a Kafka command to a diff of the memory, in a folder that is then removed."""

import asyncio
import difflib
import json
import tempfile
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from rich.console import Console
from rich.text import Text

from dreamd.cli.data_folder import Connection
from dreamd.cli.failures import CommandError, explained_failures
from dreamd.cli.signals import run_interruptibly
from dreamd.cli.stack import running_stack
from dreamd.runtime.logs import configure_logging
from dreamd.runtime.settings import Settings

HERE = Path(__file__).parent
PAIR = {"identity_id": "idn_demo", "template_id": "tmpl_assistant"}
MEMORIES = "/identities/{identity_id}/templates/{template_id}/memories".format(**PAIR)
COLOURS = {"+": "green", "-": "red", "@": "cyan"}

console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def step(title: str) -> None:
    console.print(f"\n{title}", style="bold")


async def call(api: httpx.AsyncClient, method: str, path: str, body: object = None) -> Any:
    return (await api.request(method, path, json=body)).raise_for_status().json()


async def read_memory(api: httpx.AsyncClient) -> dict[str, str]:
    return {memory["path"]: memory["content"] for memory in (await call(api, "GET", MEMORIES))["data"]}


async def load_example(api: httpx.AsyncClient) -> None:
    for file in sorted(HERE.glob("memory/*.md")):
        await call(api, "PUT", f"{MEMORIES}/{file.name}", {"content": file.read_text(encoding="utf-8")})
        console.print(f"  memory        {file.name}")
    for file in sorted(HERE.glob("conversations/*.json")):
        session = await call(api, "POST", "/sessions/import", json.loads(file.read_bytes()) | PAIR)
        console.print(f"  conversation  {session['title']} ({session['message_count']} messages)")


async def publish_request(kafka: str, dream_id: str) -> None:
    command = {
        "specversion": "1.0",
        "id": uuid4().hex,
        "source": "demo",
        "type": "dream.requested",
        "subject": dream_id,
        "data": {"inputs": [{"type": "identity_template", **PAIR}], "model": "lite"},
    }
    async with AIOKafkaProducer(bootstrap_servers=kafka, enable_idempotence=True) as producer:
        await producer.send_and_wait("dreamd.commands", json.dumps(command).encode(), key=dream_id.encode())
    console.print(f"  {json.dumps(command)}")


async def follow_events(kafka: str) -> None:
    topics = "dreamd.events", "dreamd.replies"
    async with AIOKafkaConsumer(*topics, bootstrap_servers=kafka, auto_offset_reset="earliest") as subscriber:
        async for record in subscriber:
            event = json.loads(record.value)
            if event["type"] == "command.rejected":
                raise CommandError(f"the request was rejected: {event['data']['error']['message']}")
            if event["type"] == "dream.status-changed":
                dream = event["data"]["dream"]
                console.print(f"  {event['time']}  {event['type']}  {dream['status']}")
                if dream["ended_at"]:
                    return


async def ended_dream(api: httpx.AsyncClient, dream_id: str) -> Any:
    """The read model follows the events, so it may be a moment behind a subscriber."""
    while not (dream := (await api.get(f"/dreams/{dream_id}")).json()).get("ended_at"):
        await asyncio.sleep(0.05)
    return dream


def show_diff(before: dict[str, str], after: dict[str, str]) -> None:
    for path in sorted(before | after):
        old, new = before.get(path, "").splitlines(), after.get(path, "").splitlines()
        for line in difflib.unified_diff(old, new, f"before/{path}", f"after/{path}", lineterm=""):
            console.print(Text(f"  {line}", style=COLOURS.get(line[0], "")))


def show_reasons(report: Any) -> None:
    for change in report["changes"]:
        console.print(f"  {change['op']:<8} {change['reason']}")
        for evidence in change["evidence"]:
            source = evidence.get("path") or "said in a conversation"
            console.print(f'           "{evidence["quote"]}" ({source})', style="dim")


async def tour(connection: Connection) -> None:
    async with httpx.AsyncClient(
        base_url=f"{connection.url}/api/v1/forward",
        headers={"Authorization": f"Bearer {connection.api_key}"},
        timeout=60,
        trust_env=False,
    ) as api:
        step("2. Loading an agent's memory and its conversations")
        await load_example(api)
        before = await read_memory(api)

        step("3. Publishing dream.requested to dreamd.commands")
        dream_id = f"drm_{uuid4().hex}"
        await publish_request(connection.kafka, dream_id)

        step("4. Status events, as a subscriber of dreamd.events gets them")
        await follow_events(connection.kafka)

        step(f"5. The Dream in the read model: GET /dreams/{dream_id}")
        dream = await ended_dream(api, dream_id)
        console.print_json(data=dream)
        if dream["status"] != "completed":
            raise CommandError(f"the dream ended as {dream['status']}")

        step("6. What changed in the memory")
        show_diff(before, await read_memory(api))

        step("7. Why, from the dream's report")
        show_reasons(await call(api, "GET", f"/dreams/{dream_id}/report"))


async def demo() -> None:
    configure_logging("error")
    step("1. Starting Kafka, Postgres, the local models and the four services")
    with tempfile.TemporaryDirectory(prefix="dreamd-demo-") as folder:
        # Defaults only, so that DREAMD_* variables cannot point the demo at real servers.
        async with running_stack(Path(folder), Settings.model_construct()) as connection:
            console.print(f"  API {connection.url}, Kafka {connection.kafka}")
            await tour(connection)
    step("Everything has stopped. `make run` starts a dreamd that keeps its data.")


if __name__ == "__main__":
    with explained_failures():
        run_interruptibly(lambda _: demo())
