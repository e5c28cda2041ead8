import pytest

from tests.harness.samples import TIDY
from tests.harness.workspace import new_dream_id, pair_input, store_input


async def ids(workspace, **params):
    return [dream["id"] for dream in await workspace.listed("/dreams", **params)]


async def test_an_empty_page_has_null_ids(workspace):
    assert await workspace.get("/dreams") == {
        "data": [],
        "first_id": None,
        "last_id": None,
        "has_more": False,
    }


async def test_pages_run_newest_first_in_both_directions(paused):
    store = store_input(await paused.store())
    newest_first = [await paused.start(store) for _ in range(23)][::-1]

    async def page(**params):
        found = await paused.get("/dreams", **params)
        listed = [dream["id"] for dream in found["data"]]
        assert (found["first_id"], found["last_id"]) == (listed[0], listed[-1])
        return listed, found["has_more"]

    assert await page() == (newest_first[:20], True)
    assert await page(limit=23) == (newest_first, False)
    assert await page(after_id=newest_first[19]) == (newest_first[20:], False)
    assert await page(after_id=newest_first[4], limit=3) == (newest_first[5:8], True)
    assert await page(before_id=newest_first[10], limit=3) == (newest_first[7:10], True)
    assert await page(before_id=newest_first[3], limit=3) == (newest_first[:3], False)


async def test_the_order_is_by_creation_whatever_ids_the_senders_pick(paused):
    request = {"inputs": [store_input(await paused.store())]}
    dream_ids = [f"drm_{digit}{new_dream_id()[5:]}" for digit in "8f0"]

    for dream_id in dream_ids:
        await paused.send(paused.command("requested", dream_id, request))
        await paused.reaches(dream_id, "pending")

    assert await ids(paused) == dream_ids[::-1]


async def test_archived_dreams_are_listed_on_request_and_still_serve_as_cursors(paused):
    store = store_input(await paused.store())
    older, archived = await paused.start(store), await paused.start(store)
    await paused.post(f"/dreams/{archived}/cancel")
    await paused.post(f"/dreams/{archived}/archive")

    assert await ids(paused) == await ids(paused, include_archived="false") == [older]
    assert await ids(paused, include_archived="true") == [archived, older]
    assert (await paused.get("/dreams", after_id=archived))["first_id"] == older


async def test_filters(paused):
    store = await paused.store(TIDY)
    mounted = await paused.mount(await paused.store(), "ana", "support")
    await paused.mount(await paused.store(), "ana", "sales")
    plain = await paused.start(store_input(store))
    support = await paused.start(pair_input("ana", "support"))
    sales = await paused.start(pair_input("ana", "sales"))
    first_end = (await paused.post(f"/dreams/{plain}/cancel"))["ended_at"]
    second_end = (await paused.post(f"/dreams/{sales}/cancel"))["ended_at"]

    assert await ids(paused, status="pending") == [support]
    assert await ids(paused, identity_id="ana") == [sales, support]
    assert await ids(paused, template_id="support") == [support]
    assert await ids(paused, identity_id="ana", status="canceled") == [sales]
    assert await ids(paused, memory_store_id=store) == [plain]
    assert await ids(paused, memory_store_id=mounted) == [support]
    assert await ids(paused, ended_after=first_end) == [sales]
    assert await ids(paused, ended_before=second_end) == [plain]


async def test_filters_on_the_end_hold_beside_a_cursor_from_either_side(paused):
    store = store_input(await paused.store())
    dreams = [await paused.start(store) for _ in range(6)]
    ends = [(await paused.post(f"/dreams/{dream_id}/cancel"))["ended_at"] for dream_id in dreams]

    async def page(**cursor):
        found = await paused.get("/dreams", ended_after=ends[1], ended_before=ends[4], **cursor)
        return [dream["id"] for dream in found["data"]]

    assert await page(after_id=dreams[5]) == await page(before_id=dreams[0]) == [dreams[3], dreams[2]]
    assert await page(after_id=dreams[3]) == [dreams[2]]
    assert await page(before_id=dreams[2]) == [dreams[3]]


@pytest.mark.parametrize(
    "query",
    [
        *("limit=0", "limit=101", "limit=ten", "limit=1&limit=2", "colour=red", "status=asleep"),
        *("include_archived=yes", "include_archived=1", "ended_after=yesterday", "identity_id=%00"),
        "after_id=nonsense",
        f"after_id=drm_{'0' * 32}&before_id=drm_{'1' * 32}",
    ],
)
async def test_a_bad_query_is_400(workspace, query):
    await workspace.refused(400, "GET", f"/dreams?{query}")
