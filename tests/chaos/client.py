"""A caller that retries until it is answered, and records what it was told."""

import asyncio
import json
from uuid import uuid4

import httpx

from dreamd.kafka.producer import Producer, Record
from dreamd.runtime.loops import Outage
from tests.chaos.history import Command


class Client:
    """For one task at a time."""

    def __init__(self, cluster, history, workspace):
        self.history, self.workspace = history, workspace
        self._http, self._url = cluster.http, f"{cluster.of('api')[0].url}/api/v1/forward"
        self._authorization = {"authorization": f"Bearer {cluster.keys[workspace]}"}
        self._producer = Producer(cluster.settings)

    async def aclose(self):
        await self._producer.aclose()

    async def call(self, method, path, body=None, *, key=None, refusals=()):
        """The reply, or its `error` if the status is one of `refusals`."""
        headers = self._authorization | ({"idempotency-key": key} if key else {})
        while True:
            try:
                response = await self._http.request(method, self._url + path, json=body, headers=headers)
            except httpx.TransportError:
                response = None
            if response is not None and response.status_code != 503:
                break
            self.history.counts["HTTP retries"] += 1
            await asyncio.sleep(0.25)
        if response.status_code in refusals:
            return response.json()["error"]
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json()

    async def create(self, path, body):
        return await self.call("POST", path, body, key=uuid4().hex)

    async def store(self, files):
        store_id = (await self.create("/memory_stores", {"name": "chaos"}))["id"]
        self.history.client_stores.add(store_id)
        for path, content in files.items():
            await self.create(f"/memory_stores/{store_id}/memories", {"path": path, "content": content})
        return store_id

    async def request(self, request, times=1):
        """Over HTTP. Returns the dream's id."""
        key = uuid4().hex
        answers = [await self.call("POST", "/dreams", request, key=key) for _ in range(times)]
        self.history.commands.append(Command("request", answers[0]["id"], request, answers=answers))
        return answers[0]["id"]

    async def order(self, kind, dream_id):
        """Cancel or archive over HTTP."""
        answer = await self.call("POST", f"/dreams/{dream_id}/{kind}", refusals=(400, 404))
        self.history.commands.append(Command(kind, dream_id, answers=[answer]))

    async def started(self, dream_id):
        return (await self.call("GET", f"/dreams/{dream_id}"))["status"] != "pending"

    async def ended(self, dream_id):
        """The Dream, if the read model shows that it has ended."""
        dream = await self.call("GET", f"/dreams/{dream_id}", refusals=(404,))
        return dream if dream.get("ended_at") else None

    async def publish(self, commands, *, keyed=True):
        """Over Kafka. Without keys they spread over partitions, so that two consumers race."""
        records = [
            Record("commands", command.dream_id.encode() if keyed else None, self._event(command), [])
            for command in commands
        ]
        while True:
            try:
                await self._producer.publish(records)
                break
            except Outage:
                await asyncio.sleep(0.5)
        self.history.commands += {command.kafka_id: command for command in commands}.values()

    def _event(self, command):
        kind = "requested" if command.kind == "request" else f"{command.kind}-requested"
        event = {"specversion": "1.0", "id": command.kafka_id, "source": "chaos", "type": f"dream.{kind}"}
        event |= {"subject": command.dream_id, "workspace": self.workspace, "data": command.request}
        return json.dumps(event).encode()


def kafka_command(kind, dream_id=None, request=None):
    return Command(kind, dream_id or f"drm_{uuid4().hex}", request, kafka_id=uuid4().hex)
