"""Each rule for a request holds at both entrances, with the same error."""

import pytest

from tests.harness.workspace import new_dream_id, pair_input, sessions_input, store_input

STORE = store_input("memstore_" + "0" * 32)
SESSIONS = [f"sess_{number:032x}" for number in range(101)]

INVALID = {
    "no inputs": {},
    "null inputs": {"inputs": None},
    "empty inputs": {"inputs": []},
    "inputs not a list": {"inputs": STORE},
    "input not an object": {"inputs": ["memory_store"]},
    "no primary": {"inputs": [sessions_input(SESSIONS[0])]},
    "two stores": {"inputs": [STORE, STORE]},
    "two pairs": {"inputs": [pair_input(), pair_input("idn_2")]},
    "store and pair": {"inputs": [STORE, pair_input()]},
    "unknown type": {"inputs": [STORE, {"type": "folder"}]},
    "no type": {"inputs": [{"memory_store_id": STORE["memory_store_id"]}]},
    "store without id": {"inputs": [{"type": "memory_store"}]},
    "empty store id": {"inputs": [store_input("")]},
    "numeric store id": {"inputs": [store_input(7)]},
    "store with a pair's field": {"inputs": [STORE | {"identity_id": "idn_1"}]},
    "store with sessions' field": {"inputs": [STORE | {"session_ids": SESSIONS[:1]}]},
    "pair without template": {"inputs": [{"type": "identity_template", "identity_id": "idn_1"}]},
    "pair without identity": {"inputs": [{"type": "identity_template", "template_id": "tmpl_1"}]},
    "pair with a store's field": {"inputs": [STORE | pair_input()]},
    "empty identity": {"inputs": [pair_input("")]},
    "identity over 256 bytes": {"inputs": [pair_input("é" * 129)]},
    "sessions with a store's field": {"inputs": [STORE, STORE | sessions_input(SESSIONS[0])]},
    "empty sessions": {"inputs": [STORE, sessions_input()]},
    "101 sessions": {"inputs": [STORE, sessions_input(*SESSIONS)]},
    "101 sessions in two": {
        "inputs": [STORE, sessions_input(*SESSIONS[:50]), sessions_input(*SESSIONS[50:])]
    },
    "unknown tier": {"inputs": [STORE], "model": "gpt"},
    "unknown tier in an object": {"inputs": [STORE], "model": {"id": "gpt"}},
    "numeric model": {"inputs": [STORE], "model": 0},
    "negative context window": {"inputs": [STORE], "model": {"id": "lite", "context_window": -1}},
    "long instructions": {"inputs": [STORE], "instructions": "x" * 4097},
    "numeric instructions": {"inputs": [STORE], "instructions": 5},
    "NUL in instructions": {"inputs": [STORE], "instructions": "a\x00b"},
    "NUL in an id": {"inputs": [pair_input("a\x00b")]},
}


async def refusal_at_both_entrances(workspace, status, request):
    error = await workspace.refused(status, "POST", "/dreams", request)
    dream_id = new_dream_id()
    reply = await workspace.send(workspace.command("requested", dream_id, request))

    assert (reply["type"], reply["subject"]) == ("command.rejected", dream_id)
    assert reply["data"]["error"] == error
    await workspace.refused(404, "GET", f"/dreams/{dream_id}/events")
    return error


@pytest.mark.parametrize("rule", INVALID)
async def test_an_invalid_request_is_refused(workspace, rule):
    await refusal_at_both_entrances(workspace, 400, INVALID[rule])

    assert await workspace.listed("/dreams") == []


async def test_a_missing_input_is_named_by_its_code(workspace):
    store = store_input(await workspace.store())
    requests = {
        "memory_store_not_found": [STORE],
        "default_memory_not_found": [pair_input()],
        "session_not_found": [store, sessions_input(await workspace.session("Hello"), SESSIONS[0])],
    }

    for code, inputs in requests.items():
        assert (await refusal_at_both_entrances(workspace, 404, {"inputs": inputs}))["code"] == code


async def test_a_hundred_sessions_over_several_inputs_are_accepted(paused):
    sessions = [await paused.session(f"Hello {number}") for number in range(100)]
    inputs = [
        store_input(await paused.store()),
        sessions_input(*sessions[:60]),
        sessions_input(*sessions[60:]),
    ]

    assert (await paused.post("/dreams", {"inputs": inputs}))["inputs"] == inputs


async def test_past_the_cap_on_pending_dreams_a_request_is_429(new_stack):
    stack = await new_stack("api", "commands", max_pending_dreams=2)
    workspace, other = await stack.workspace(), await stack.workspace()
    store = store_input(await workspace.store())
    first, _ = await workspace.start(store), await workspace.start(store)

    await refusal_at_both_entrances(workspace, 429, {"inputs": [store]})

    await other.start(store_input(await other.store()))
    await workspace.post(f"/dreams/{first}/cancel")
    await workspace.start(store)
