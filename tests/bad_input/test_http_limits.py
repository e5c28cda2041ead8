"""Past a limit, a request is refused before it has been read whole, and the API's memory stays flat."""

import asyncio
import json
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from dreamd.contracts import limits
from tests.bad_input.served import MIB
from tests.harness.workspace import error_of

STORES, IMPORT = "/api/v1/forward/memory_stores", "/api/v1/forward/sessions/import"
CHUNKED = "POST {} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer KEY\r\ntransfer-encoding: chunked\r\n\r\n"
# What comes before a run of letters that does not end.
ENDLESS = {
    "address": "GET /",
    "header": "GET /healthz HTTP/1.1\r\nhost: test\r\nx-long: ",
    "declared body": CHUNKED.format(STORES).replace("transfer-encoding: chunked", f"content-length: {2**40}"),
    "chunked body": CHUNKED.format(STORES) + 'fffffffff\r\n{"name": "',
    "chunked import": CHUNKED.format(IMPORT) + 'fffffffff\r\n{"title": "',
    "trailer": CHUNKED.format(STORES) + "1\r\n{\r\n0\r\nx-long: ",
    "body with no key": CHUNKED.format(IMPORT).replace("KEY", "none") + "fffffffff\r\n",
}


def filled(opening, item, closing, size):
    return opening + item * ((size - len(opening) - len(closing)) // len(item)) + closing


def many_keys(size):
    return "{" + ",".join(f'"{number:x}":0' for number in range(size // 10)) + "}"


BODY, LARGE = limits.REQUEST_BYTES, limits.SESSION_IMPORT_BYTES
MESSAGE = '{"messages": [{"role": "user", "content": '
# Each fits its route's limit on bytes.
COSTLY = {
    "nested arrays": ("/memory_stores", lambda: "[" * BODY),
    "nested objects": ("/dreams", lambda: '{"inputs":' * (BODY // 10)),
    "nested metadata": ("/memory_stores", lambda: '{"name":"a","metadata":' + '{"a":' * 66 + "1" + "}" * 67),
    "nested blocks": ("/sessions/import", lambda: MESSAGE + '[{"a":' * 200 + "1" + "}]" * 200 + "}]}"),
    "a long number": ("/memory_stores", lambda: filled('{"name":', "9", "}", BODY)),
    "a long name": ("/memory_stores", lambda: filled('{"name":"', "x", '"}', BODY)),
    "many unknown fields": ("/memory_stores", lambda: many_keys(BODY)),
    "many inputs": ("/dreams", lambda: filled('{"inputs":[', "{},", "{}]}", BODY)),
    "many session ids": (
        "/dreams",
        lambda: filled('{"inputs":[{"type":"sessions","session_ids":[', "0,", "0]}]}", BODY),
    ),
    "many messages": ("/sessions/import", lambda: filled('{"messages":[', "{},", "{}]}", LARGE)),
    "many bad blocks": ("/sessions/import", lambda: MESSAGE + "[" + "0," * 900_000 + "0]}]}"),
    "many unknown fields of an import": ("/sessions/import", lambda: many_keys(BODY)),
    "an open string": ("/memory_stores", lambda: filled('"', '\\",', "", BODY)),
}


@pytest.fixture(scope="module")
async def caller(served):
    return await served.stack.workspace()


@pytest.mark.parametrize("case", ENDLESS)
async def test_an_endless_request_is_refused_while_it_is_still_being_sent(served, caller, case):
    address = urlsplit(served.stack.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    answer = asyncio.create_task(reader.read(12))

    with served.growing_less_than("api", 80), suppress(ConnectionError):
        writer.write(ENDLESS[case].replace("KEY", caller.key).encode())
        # Twice the largest limit, which leaves room for the sockets' buffers.
        for _ in range(2 * LARGE // MIB):
            writer.write(b"x" * MIB)
            await writer.drain()
            if answer.done():
                break
        # The server may also just hang up.
        assert await asyncio.wait_for(answer, 60) in (b"HTTP/1.1 400", b"HTTP/1.1 401", b"")

    writer.close()
    await asyncio.gather(answer, return_exceptions=True)
    await caller.get("/queue")


@pytest.mark.parametrize("case", COSTLY)
async def test_a_body_that_is_costly_to_read_is_refused_in_bounded_memory(served, caller, case):
    path, make = COSTLY[case]

    with served.growing_less_than("api", 200):
        response = await caller.http.post(path, content=make())

    assert len(error_of(response, 400)["message"]) < 1000


@pytest.mark.parametrize(("path", "limit"), [("/memory_stores", BODY), ("/sessions/import", LARGE)])
async def test_a_body_may_reach_its_limit_and_not_pass_it(caller, path, limit):
    body = {"name": "a"} if limit == BODY else {"messages": [{"role": "user", "content": "Hello"}]}

    fitting = await caller.http.post(path, content=json.dumps(body).ljust(limit))
    longer = await caller.http.post(path, content=json.dumps(body).ljust(limit + 1))

    assert fitting.is_success
    assert error_of(longer, 400)["code"] == "request_too_large"


async def test_commas_and_brackets_in_text_are_no_json_values(caller):
    files = {"table.csv": '\\",[{' * limits.REQUEST_VALUES}

    assert await caller.files(await caller.store(files)) == files


async def test_a_body_may_hold_its_limit_of_values_and_no_more(caller):
    for values, code in ((0, "invalid_request"), (1, "request_too_large")):
        # The object and the list are two of them.
        body = {"name": [0] * (limits.REQUEST_VALUES + values - 2)}

        assert (await caller.refused(400, "POST", "/memory_stores", body))["code"] == code
