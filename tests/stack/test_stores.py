"""Stores and their memories."""

import asyncio
from hashlib import sha256

import pytest

from tests.harness.samples import TIDY

STORE_KEYS = {
    *("id", "type", "name", "description", "status", "entry_count", "total_size", "metadata"),
    *("system_managed", "identity_id", "binding_info", "created_at", "updated_at", "archived_at"),
    "superseded_by",
}
MEMORY_KEYS = {
    *("id", "type", "memory_store_id", "path", "content", "content_size_bytes", "content_sha256"),
    *("metadata", "created_at", "updated_at"),
}


@pytest.fixture
async def store(workspace):
    """The route of an empty store."""
    return f"/memory_stores/{await workspace.store()}"


async def test_a_store_is_created_updated_and_deleted(workspace):
    created = await workspace.post(
        "/memory_stores", {"name": "a", "description": "d", "metadata": {"x": "1"}}
    )
    route = f"/memory_stores/{created['id']}"
    assert created.keys() == STORE_KEYS
    assert created["id"].startswith("memstore_")
    assert (created["status"], created["entry_count"], created["system_managed"]) == ("active", 0, False)

    renamed = await workspace.post(route, {"name": "b"})
    retagged = await workspace.post(route, {"metadata": {"y": "2"}})

    assert (renamed["name"], renamed["description"], renamed["metadata"]) == ("b", "d", {"x": "1"})
    assert (retagged["name"], retagged["metadata"]) == ("b", {"y": "2"})
    assert await workspace.listed("/memory_stores") == [retagged]
    deleted = await workspace.delete(route, {})
    assert deleted == {"id": created["id"], "deleted": True, "type": "memory_store_deleted"}
    await workspace.refused(404, "GET", route)


async def test_an_archived_store_can_be_read_but_not_changed(workspace):
    store_id = await workspace.store(TIDY)
    store = f"/memory_stores/{store_id}"
    memory = f"{store}/memories/{(await workspace.memories(store_id))['notes.md']['id']}"

    archived = await workspace.post(f"{store}/archive")

    assert (archived["status"], bool(archived["archived_at"])) == ("archived", True)
    await workspace.refused(409, "POST", f"{store}/archive")
    await workspace.refused(409, "DELETE", store)
    await workspace.refused(409, "POST", f"{store}/memories", {"path": "new.md", "content": "x"})
    await workspace.refused(409, "POST", memory, {"content": "x"})
    await workspace.refused(409, "DELETE", memory)
    assert await workspace.files(store_id) == TIDY


async def test_a_memory_is_created_updated_and_deleted(workspace, store):
    content = "\ufeff# Café\r\n\r\n- 猫 \r\n"
    created = await workspace.post(
        f"{store}/memories", {"path": "a.md", "content": content, "metadata": {"k": "v"}}
    )
    route = f"{store}/memories/{created['id']}"

    async def counts():
        found = await workspace.get(store)
        return found["entry_count"], found["total_size"]

    assert created.keys() == MEMORY_KEYS
    assert (created["content"], created["content_size_bytes"]) == (content, len(content.encode()))
    assert created["content_sha256"] == sha256(content.encode()).hexdigest()
    assert await workspace.get(route) == created
    assert await counts() == (1, len(content.encode()))
    updated = await workspace.post(route, {"content": "new", "content_sha256": created["content_sha256"]})
    assert (updated["id"], updated["content"], updated["metadata"]) == (created["id"], "new", {"k": "v"})
    assert await counts() == (1, 3)
    assert await workspace.delete(route) == {"id": created["id"], "deleted": True, "type": "memory_deleted"}
    assert await counts() == (0, 0)
    await workspace.refused(404, "GET", route)


async def test_of_writers_that_expect_the_same_hash_one_wins(workspace, store):
    memory = await workspace.post(f"{store}/memories", {"path": "a.md", "content": "old"})
    route, expected = f"{store}/memories/{memory['id']}", {"content_sha256": memory["content_sha256"]}

    replies = await asyncio.gather(
        *(workspace.http.post(route, json={"content": c, **expected}) for c in "abcd")
    )

    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert await workspace.get(route) == next(reply.json() for reply in replies if reply.is_success)


async def test_a_path_is_taken_once_and_is_case_sensitive(workspace, store):
    await workspace.post(f"{store}/memories", {"path": "a.md", "content": "1"})
    await workspace.post(f"{store}/memories", {"path": "A.md", "content": "2"})

    await workspace.refused(409, "POST", f"{store}/memories", {"path": "a.md", "content": "3"})


async def test_equal_contents_do_not_share_a_fate(workspace):
    first, second = await workspace.store(TIDY), await workspace.store(TIDY)
    memory = (await workspace.memories(first))["notes.md"]

    await workspace.post(f"/memory_stores/{first}/memories/{memory['id']}", {"content": "changed"})
    await workspace.delete(f"/memory_stores/{first}")

    assert await workspace.files(second) == TIDY


async def test_the_list_pages_filters_by_literal_prefix_and_leaves_content_out(workspace):
    paths = ["a_b/1.md", "a_b/2.md", "a_b/3.md", "axb/1.md", "a%/1.md"]
    route = f"/memory_stores/{await workspace.store(dict.fromkeys(paths, 'x'))}/memories"

    first = await workspace.get(route, path_prefix="a_b/", limit=2)
    rest = await workspace.get(route, path_prefix="a_b/", after_id=first["last_id"])

    assert (first["has_more"], rest["has_more"]) == (True, False)
    assert sorted(memory["path"] for memory in first["data"] + rest["data"]) == paths[:3]
    assert first["data"][0].keys() == MEMORY_KEYS - {"content"}
    assert [memory["path"] for memory in await workspace.listed(route, path_prefix="a%")] == ["a%/1.md"]


async def test_a_bad_path_is_400(workspace, store):
    for path in ["", "/a", "a/", "a//b", "./a", "a/../b", "..", "a\\b", "a\nb", "a\x00", "a\x7f", "é" * 513]:
        error = await workspace.refused(400, "POST", f"{store}/memories", {"path": path, "content": "x"})
        assert error["param"] == "path"


async def test_limits_count_bytes_and_allow_the_limit_itself(workspace, store):
    largest = {"path": "é" * 512, "content": "é" * 51_200}

    memory = await workspace.post(f"{store}/memories", largest)

    too_large = {"content": largest["content"] + "x"}
    await workspace.refused(400, "POST", f"{store}/memories", {"path": "b.md", **too_large})
    await workspace.refused(400, "POST", f"{store}/memories/{memory['id']}", too_large)
    await workspace.refused(400, "POST", f"{store}/memories", {"path": "b.md", "content": "a\x00"})


@pytest.mark.parametrize("nearly_full", ["entry_count = 9999", "total_size = 99999999"])
async def test_a_full_store_refuses_more_until_something_is_deleted(stack, workspace, nearly_full):
    store = await workspace.store()
    route = f"/memory_stores/{store}/memories"
    # Filling it through the API would take minutes.
    await stack.sql(f"UPDATE stores SET {nearly_full} WHERE id = $1", store)
    last = await workspace.post(route, {"path": "last.md", "content": "x"})

    error = await workspace.refused(400, "POST", route, {"path": "more.md", "content": "x"})

    assert error["code"] == "memory_store_full"
    await workspace.post(f"{route}/{last['id']}", {"content": "y"})
    await workspace.delete(f"{route}/{last['id']}")
    await workspace.post(route, {"path": "more.md", "content": "x"})
