"""Pairs and stores: their files, their dreams, and their size over time."""

from starlette.responses import Response

from dreamd.api.console import plot
from dreamd.api.console.pages.dream_list import listing
from dreamd.api.console.routing import Pages
from dreamd.api.console.visit import Visit
from dreamd.contracts import limits
from dreamd.contracts.errors import Refused, not_found
from dreamd.contracts.pages import DreamQuery
from dreamd.contracts.stores import StoreQuery
from dreamd.handling import default_memory
from dreamd.handling import stores as store_rules
from dreamd.lifecycle.state import Pair
from dreamd.postgres import memories, mounts, overviews, stores

pages = Pages()

_ROWS = 25
_FILES = 200
_DREAMS = 10
_VERSIONS = 60


@pages.route("GET", "/memory")
async def list_memory(visit: Visit) -> Response:
    first = (visit.query.get("identity_id", ""), visit.query.get("template_id", ""))
    pairs = await visit.backend.read(overviews.pairs, visit.workspace, first, _ROWS + 1)
    after_id = visit.query.get("after_id", "")
    if len(after_id.encode()) > limits.ID_BYTES:
        raise Refused(not_found("memory_store"))
    query = StoreQuery(limit=_ROWS, system_managed=False, after_id=after_id or None)
    return await visit.page(
        "memories.html",
        pairs=pairs[:_ROWS],
        next_pair=pairs[_ROWS] if len(pairs) > _ROWS else None,
        stores=await visit.backend.read(stores.page, visit.workspace, query),
    )


@pages.route("GET", "/pair")
async def show_pair(visit: Visit) -> Response:
    pair = Pair(visit.workspace, visit.query.get("identity_id", ""), visit.query.get("template_id", ""))
    return await _show(visit, (await visit.backend.read(default_memory.get, pair)).memory_store_id)


@pages.route("GET", "/stores/{store_id}")
async def show_store(visit: Visit) -> Response:
    return await _show(visit, visit.segment("store_id"))


async def _show(visit: Visit, store_id: str) -> Response:
    read = visit.backend.read
    store = await read(store_rules.get, visit.workspace, store_id)
    pair = await read(mounts.pair_of, store.id)
    target = (
        {"identity_id": pair.identity_id, "template_id": pair.template_id}
        if pair
        else {"memory_store_id": store.id}
    )
    its_dreams = DreamQuery.model_validate({"limit": _DREAMS, "include_archived": "true", **target})
    files = await read(overviews.files, store.id, visit.query.get("from", ""), _FILES + 1)
    path = visit.query.get("path") or (files[0].path if files else "")
    versions = await read(overviews.versions, store.id, _VERSIONS)
    return await visit.page(
        "memory.html",
        store=store,
        pair=pair,
        target=target,
        files=files[:_FILES],
        next_file=files[_FILES] if len(files) > _FILES else None,
        path=path,
        file=await read(memories.by_path, store.id, path),
        listing=await read(listing, visit.workspace, its_dreams),
        made_by=next((version.dream_id for version in versions if version.store_id == store.id), None),
        points=plot.points(versions),
    )
