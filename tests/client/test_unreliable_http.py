"""Lost replies, other servers and later versions, made by a proxy in front of the real API."""

import asyncio
import json
from contextlib import AsyncExitStack, closing

import httpx
import pytest

from dreamd.client import Client, RefusedError, UnavailableError
from dreamd.embedded.ports import reserved_port
from tests.harness.samples import TIDY
from tests.harness.workspace import store_input


@pytest.fixture
async def behind(workspace, stack):
    """`await behind(alter)`: a client and its requests. `alter(status, body)` gives the reply, or None to cut."""
    async with AsyncExitStack() as exits:

        async def start(alter, **options):
            requests = []

            async def relay(reader, writer):
                with closing(writer):
                    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                    headers = httpx.Headers([tuple(line.split(": ", 1)) for line in lines])
                    body = await reader.readexactly(int(headers.get("content-length", 0)))
                    method, path, _ = first.split()
                    requests.append(first)
                    real = await workspace.http.request(
                        method, stack.url + path, content=body, headers=headers
                    )
                    if reply := alter(real.status_code, real.json()):
                        text = reply[1] if isinstance(reply[1], str) else json.dumps(reply[1])
                        writer.write(f"HTTP/1.1 {reply[0]} X\r\nconnection: close\r\n\r\n{text}".encode())

            server = await exits.enter_async_context(await asyncio.start_server(relay, "127.0.0.1", 0))
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            return await exits.enter_async_context(Client(url, workspace.key, **options)), requests

        yield start


async def test_a_create_whose_replies_are_lost_takes_effect_once(behind, workspace):
    faults = [None, (502, "<h1>Bad gateway</h1>")]
    client, requests = await behind(lambda *real: faults.pop() if faults else real)

    store = await client.stores.create("once")

    assert len(requests) == 3
    assert [found["id"] for found in await workspace.listed("/memory_stores")] == [store.id]


async def test_retries_are_bounded_and_spare_what_is_not_safe_to_repeat(behind, workspace):
    client, requests = await behind(lambda *_: None, retries=1)

    with pytest.raises(UnavailableError):
        await client.stores.delete(await workspace.store())
    assert len(requests) == 1
    with pytest.raises(UnavailableError):
        await client.queue.get()
    assert len(requests) == 3


@pytest.mark.parametrize("reply", [(200, "<html>"), (200, {"other": 1}), (200, []), (404, "Not found")])
async def test_another_kind_of_server_is_named_as_such(behind, reply):
    client, _ = await behind(lambda *_: reply)

    with pytest.raises(UnavailableError, match="not as dreamd does"):
        await client.queue.get()


async def test_a_server_that_is_down_or_silent_is_an_error():
    with reserved_port(0, "nobody") as port:
        async with Client(f"http://127.0.0.1:{port}", "key", retries=0) as client:
            with pytest.raises(UnavailableError, match=f"no answer from http://127.0.0.1:{port}"):
                await client.queue.get()

    async def say_nothing(reader, writer):
        with closing(writer):
            await reader.read()

    async with await asyncio.start_server(say_nothing, "127.0.0.1", 0) as silent:
        url = f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}"
        async with Client(url, "key", retries=0, timeout=0.1) as client:
            with pytest.raises(UnavailableError):
                await client.queue.get()


async def test_what_a_later_server_adds_is_tolerated(behind, paused):
    store = await paused.store(TIDY)
    dream_id = await paused.start(store_input(store))

    def later(status, body):
        if status == 404:
            body["error"] |= {"type": "quota_error", "code": "out_of_credit", "resets_at": 1}
        elif "data" in body:
            body["data"].insert(0, {"type": "dream.reviewed", "data": {}})
        else:
            body |= {"priority": 1, "error": {"type": "budget_error", "message": "Spent."}}
            body["model"] |= {"id": "turbo", "speed": 2}
            body["inputs"] = [body["inputs"][0] | {"branch": "main"}, {"type": "files", "file_ids": []}]
        return status, body

    client, _ = await behind(later)

    dream = await client.dreams.get(dream_id)
    assert (dream.model.id, dream.error.type, dream.created_at.tzname()) == ("turbo", "budget_error", "UTC")
    assert [given.memory_store_id for given in dream.inputs] == [store]
    assert [event.data.version for event in await client.dreams.events(dream_id)] == [1]
    with pytest.raises(RefusedError) as raised:
        await client.stores.get("missing")
    assert (raised.value.type, raised.value.code) == ("quota_error", "out_of_credit")


@pytest.mark.parametrize("url", ["", "localhost:8470", "ftp://127.0.0.1", "http://", "http://127.0.0.1:x"])
def test_a_malformed_url_is_refused(url):
    with pytest.raises(ValueError, match="must look like"):
        Client(url, "key")


async def test_the_url_and_key_may_be_pasted_as_they_were_printed(stack, workspace):
    async with Client(f"{stack.url}/api/v1/forward/", f"{workspace.key}\r\n") as client:
        assert (await client.queue.get()).pending == 0
