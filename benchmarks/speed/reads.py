"""Gets and lists over HTTP, on a read model of two sizes."""

import random
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from hashlib import md5

import httpx

from benchmarks.speed.installation import WORKSPACE, Installation, Servers, installed
from benchmarks.speed.measuring import Results, percentile
from dreamd.postgres.keys import create_key

_FIRST = datetime(2025, 1, 1, tzinfo=UTC)
# Every customer, and every store, has this many dreams at either size.
_PER_CUSTOMER = 200

# Dream n is created n seconds after the first and takes five. One in 50 fails; one in 10 is archived.
_FILL = """
    INSERT INTO read_model
    SELECT id, $1, 3, status, identity_id, template_id, store_id, created_at, ended_at, archived_at,
           jsonb_build_object('id', id, 'type', 'dream', 'status', status, 'model', '{"id": "lite"}'::jsonb,
               'inputs', jsonb_build_array(jsonb_build_object(
                   'type', 'identity_template', 'identity_id', identity_id, 'template_id', template_id)),
               'outputs', jsonb_build_array(jsonb_build_object('type', 'memory_store', 'memory_store_id', store_id)),
               'created_at', created_at, 'ended_at', ended_at, 'archived_at', archived_at)
    FROM generate_series($2::int, $3::int - 1) n, LATERAL (SELECT $4::timestamptz + n * interval '1s') t (created_at),
    LATERAL (SELECT 'drm_' || md5(n::text) AS id, CASE WHEN n % 50 = 7 THEN 'failed' ELSE 'completed' END AS status,
                    'customer-' || n % $5 AS identity_id, 'agent-' || n % 7 AS template_id,
                    'memstore_' || n % $5 AS store_id, created_at + interval '5s' AS ended_at,
                    CASE WHEN n % 10 = 3 THEN created_at + interval '1h' END AS archived_at) d"""


def _id(number: int) -> str:
    return f"drm_{md5(str(number).encode()).hexdigest()}"


def _time(number: int) -> str:
    return (_FIRST + timedelta(seconds=number)).isoformat()


_FILTERS: dict[str, Callable[[int], dict[str, str]]] = {
    "no filter": lambda size: {},
    "include_archived": lambda size: {"include_archived": "true"},
    "status": lambda size: {"status": "failed"},
    "identity_id": lambda size: {
        "identity_id": f"customer-{random.randrange(size // _PER_CUSTOMER) // 10 * 10}"
    },
    "template_id": lambda size: {"template_id": f"agent-{random.randrange(7)}"},
    "memory_store_id": lambda size: {
        "memory_store_id": f"memstore_{random.randrange(size // _PER_CUSTOMER) // 10 * 10}"
    },
    "ended_after": lambda size: {"ended_after": _time(size // 10)},
    "ended_before": lambda size: {"ended_before": _time(size // 2)},
}


async def _fill(dreamd: Installation, size: int) -> None:
    for first in range(0, size, 50_000):
        await dreamd.value(_FILL, WORKSPACE, first, min(first + 50_000, size), _FIRST, size // _PER_CUSTOMER)
    await dreamd.value("VACUUM ANALYZE read_model")
    await dreamd.value("CHECKPOINT")


def _requests(size: int) -> dict[str, tuple[str, dict[str, str]]]:
    """A deep page starts 80 to 85% of the way down."""
    requests = {"get": (f"/dreams/{_id(random.randrange(size))}", dict[str, str]())}
    for name, chosen in _FILTERS.items():
        cursor = {"after_id": _id(random.randrange(size * 15 // 100, size * 20 // 100))}
        requests[f"{name}, first page"] = ("/dreams", chosen(size))
        requests[f"{name}, deep page"] = ("/dreams", chosen(size) | cursor)
    return requests


async def measure(servers: Servers, results: Results, scale: float) -> None:
    small, large = int(100_000 * scale), int(1_000_000 * scale)
    samples: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    async with AsyncExitStack() as exits:
        clients = {}
        for size in (small, large):
            dreamd = await exits.enter_async_context(installed(servers))
            await _fill(dreamd, size)
            api = await exits.enter_async_context(dreamd.service("api"))
            _, key = await dreamd.database.transact(create_key, WORKSPACE)
            headers = {"authorization": f"Bearer {key}"}
            http = httpx.AsyncClient(base_url=f"{api.url}/api/v1/forward", headers=headers, trust_env=False)
            clients[size] = await exits.enter_async_context(http)
        # The sizes take turns, so that noise falls on both.
        for turn in range(-20, int(500 * scale)):
            for size, http in clients.items():
                for name, (path, params) in _requests(size).items():
                    started = time.perf_counter()
                    reply = await http.get(path, params=params)
                    samples[name][size] += [time.perf_counter() - started] * (turn >= 0)
                    if name != "get" and len(reply.json()["data"]) != 20:
                        raise RuntimeError(f"{name} gave no full page.")
                    reply.raise_for_status()
    for name, by_size in samples.items():
        low, high = (percentile(by_size[size], 0.99) * 1000 for size in (small, large))
        results.add(
            "Read model",
            name,
            f"p99 {low:.1f} ms at {small:,}, {high:.1f} ms at {large:,}: {high / low:.2f}×",
        )
