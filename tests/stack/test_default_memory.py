from tests.harness.samples import TIDY
from tests.harness.workspace import pair_path

DEFAULT_MEMORY = f"{pair_path()}/default_memory"


async def test_an_unknown_pair_has_no_default_memory(workspace):
    assert await workspace.get(f"{pair_path()}/memory_stores") == {"data": [], "has_more": False}
    assert (await workspace.refused(404, "GET", DEFAULT_MEMORY))["code"] == "default_memory_not_found"


async def test_a_mounted_store_shows_as_the_pairs_mount(workspace):
    store = await workspace.store(TIDY)

    mount = await workspace.put(DEFAULT_MEMORY, {"memory_store_id": store})

    found = await workspace.get(f"/memory_stores/{store}")
    assert mount == {
        "memory_store_id": store,
        "identity_id": "idn_1",
        "template_id": "tmpl_1",
        "access": "read_write",
        "system_managed": True,
        "name": found["name"],
        "status": "active",
        "entry_count": 1,
        "created_at": mount["created_at"],
    }
    assert await workspace.get(f"{pair_path()}/memory_stores") == {"data": [mount], "has_more": False}
    assert await workspace.put(DEFAULT_MEMORY, {"memory_store_id": store}) == mount
    assert (found["binding_info"], found["identity_id"]) == ({"identity_template_count": 1}, "idn_1")


async def test_a_default_memory_cannot_be_archived_deleted_or_shared(workspace):
    store = await workspace.mount(await workspace.store())

    await workspace.refused(409, "POST", f"/memory_stores/{store}/archive")
    await workspace.refused(409, "DELETE", f"/memory_stores/{store}")
    await workspace.refused(409, "PUT", f"{pair_path('idn_2')}/default_memory", {"memory_store_id": store})


async def test_a_put_can_name_the_store_that_it_expects_to_replace(workspace):
    current, new = await workspace.mount(await workspace.store()), await workspace.store()

    await workspace.refused(
        409, "PUT", DEFAULT_MEMORY, {"memory_store_id": new, "expected_memory_store_id": new}
    )
    assert await workspace.mounted() == current

    await workspace.put(DEFAULT_MEMORY, {"memory_store_id": new, "expected_memory_store_id": current})
    assert await workspace.mounted() == new


async def test_a_replaced_store_refuses_writes_until_it_is_put_back(workspace):
    old = await workspace.mount(await workspace.store(TIDY))
    new = await workspace.mount(await workspace.store())
    memories, late = f"/memory_stores/{old}/memories", {"path": "late.md", "content": "x"}
    memory = f"{memories}/{(await workspace.memories(old))['notes.md']['id']}"

    for call in [("POST", memories, late), ("POST", memory, {"content": "x"}), ("DELETE", memory)]:
        error = await workspace.refused(409, *call)
        assert (error["code"], error["successor_id"]) == ("memory_store_superseded", new)

    await workspace.mount(old)
    await workspace.post(memories, late)
    assert (await workspace.get(f"/memory_stores/{old}"))["superseded_by"] is None
    assert (await workspace.get(f"/memory_stores/{new}"))["superseded_by"] == old
