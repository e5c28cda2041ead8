"""What holds on every route: keys, request ids, bad bodies and idempotency keys."""

import asyncio

import pytest

from tests.harness.workspace import error_of, store_input


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer wrong", "Basic {key}", "{key}", "Bearer {key}x"])
async def test_without_a_valid_key_a_request_is_401(workspace, header):
    del workspace.http.headers["authorization"]
    headers = {"authorization": header.format(key=workspace.key)} if header else {}

    error_of(await workspace.http.get("/dreams", headers=headers), 401)
    error_of(await workspace.http.post("/dreams", headers=headers, content=b"nonsense"), 401)


async def test_the_request_id_is_echoed_or_made(workspace):
    echoed = await workspace.http.get("/dreams/nope", headers={"x-request-id": "req-42"})
    made = [(await workspace.http.get("/dreams")).headers["x-request-id"] for _ in range(2)]

    assert echoed.json()["request_id"] == echoed.headers["x-request-id"] == "req-42"
    assert made[0] != made[1]


async def test_an_unknown_route_is_refused_in_the_same_envelope(workspace):
    await workspace.refused(404, "GET", "/nightmares")


BAD_BODIES = {
    "empty": b"",
    "cut short": b'{"name": ',
    "not UTF-8": b'{"name": "\xff"}',
    "a list": b"[]",
    "NUL": rb'{"name": "a\u0000"}',
    "surrogate": rb'{"name": "\ud800"}',
    "surrogate as a key": rb'{"name": "a", "\ud800": 1}',
    "surrogate in metadata": rb'{"name": "a", "metadata": {"\ud800": 1}}',
    "NaN": b'{"name": "a", "metadata": {"score": NaN}}',
    "a huge number": b'{"name": "a", "metadata": {"score": ' + b"9" * 5000 + b"}}",
    "deep nesting": b'{"name": "a", "metadata": {"a": ' + b"[" * 50_000 + b"]" * 50_000 + b"}}",
    "over 4 MB": b'{"name": "a"}' + b" " * 4_200_000,
}


@pytest.mark.parametrize("case", BAD_BODIES)
async def test_a_bad_body_is_400(workspace, case):
    for route in ("/memory_stores", "/dreams"):
        headers = {"content-type": "application/json"}
        error_of(await workspace.http.post(route, content=BAD_BODIES[case], headers=headers), 400)

    assert await workspace.listed("/memory_stores") == []


@pytest.mark.parametrize(
    "route", ["/memory_stores/%00", "/sessions/%00/messages", "/identities/%00/templates/t/default_memory"]
)
async def test_an_id_that_cannot_be_stored_is_refused(workspace, route):
    assert (await workspace.http.get(route)).status_code in (400, 404)


@pytest.fixture(params=["dream", "store", "memory", "session"])
async def creation(request, paused):
    """The route, a body, another body, and the list that shows the result."""
    if request.param == "store":
        return "/memory_stores", {"name": "a"}, {"name": "b"}, "/memory_stores"
    store = await paused.store()
    memories, dream = f"/memory_stores/{store}/memories", {"inputs": [store_input(store)]}
    session = {"messages": [{"role": "user", "content": "Hello"}]}
    return {
        "dream": ("/dreams", dream, dream | {"model": "lite"}, "/dreams"),
        "memory": (memories, {"path": "a.md", "content": "a"}, {"path": "b.md", "content": "a"}, memories),
        "session": ("/sessions/import", session, session | {"title": "b"}, "/sessions"),
    }[request.param]


async def test_an_idempotency_key_creates_once_even_for_requests_at_the_same_time(workspace, creation):
    route, body, other_body, listing = creation
    headers = {"idempotency-key": "key-1"}

    replies = await asyncio.gather(
        *(workspace.http.post(route, json=body, headers=headers) for _ in range(5))
    )

    assert replies[0].is_success
    assert all(
        (reply.status_code, reply.json()) == (replies[0].status_code, replies[0].json()) for reply in replies
    )
    error_of(await workspace.http.post(route, json=other_body, headers=headers), 409)
    assert len(await workspace.listed(listing)) == 1


async def test_an_idempotency_key_gives_the_first_reply_after_the_dream_moved_on(paused):
    request = {"json": {"inputs": [store_input(await paused.store())]}, "headers": {"idempotency-key": "k"}}
    first = (await paused.http.post("/dreams", **request)).json()
    await paused.post(f"/dreams/{first['id']}/cancel")

    assert (await paused.http.post("/dreams", **request)).json() == first
