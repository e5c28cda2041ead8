"""Dreams on a pair's Default Memory: the swap, and what may happen to the memory meanwhile."""

import pytest

from tests.harness.samples import NEW_FACT, NEW_FACT_WORD, REPEATED_FACT, TIDY, UNTIDY
from tests.harness.workspace import output_of, pair_input


@pytest.fixture
async def store(workspace):
    return await workspace.mount(await workspace.store(UNTIDY))


async def held_dream(stack, workspace):
    gate = stack.gate()
    dream_id = await workspace.start(pair_input(), instructions=gate.instructions)
    await gate.reached()
    return gate, dream_id


def assert_memory_changed(dream):
    assert (dream["status"], dream["outputs"]) == ("failed", [])
    assert dream["error"]["type"] == "conflict_error"
    assert dream["error"]["code"] == "memory_changed_during_dream"


async def test_the_output_becomes_the_default_memory(workspace, store):
    await workspace.session(NEW_FACT, identity_id="idn_1", template_id="tmpl_1")

    dream = await workspace.dream(pair_input())

    output = output_of(dream)
    assert dream["inputs"] == [pair_input()]
    assert await workspace.mounted() == output
    assert NEW_FACT_WORD in "".join((await workspace.files(output)).values())
    assert await workspace.files(store) == UNTIDY
    assert (await workspace.get(f"/memory_stores/{store}"))["superseded_by"] == output
    events = await workspace.events(dream["id"], until="completed")
    assert events[0]["data"]["input_memory_store_id"] == store


async def test_the_swap_is_announced(workspace, store):
    output = output_of(await workspace.dream(pair_input()))

    events = await workspace.topics.messages(
        "memory-events", lambda event: event["workspace"] == workspace.name, at_least=2
    )

    mounted, swapped = (event["data"] for event in events)
    assert {event["type"] for event in events} == {"default-memory.changed"}
    assert (mounted["memory_store_id"], swapped["memory_store_id"]) == (store, output)
    assert (swapped["identity_id"], swapped["template_id"]) == ("idn_1", "tmpl_1")
    assert swapped["revision"] > mounted["revision"]


@pytest.mark.parametrize("put_back", [False, True])
async def test_a_default_memory_replaced_during_the_dream_stays(stack, workspace, store, put_back):
    gate, dream_id = await held_dream(stack, workspace)
    other = await workspace.mount(await workspace.store(TIDY))
    newest = await workspace.mount(store) if put_back else other

    gate.open()

    assert_memory_changed(await workspace.ended(dream_id))
    assert await workspace.mounted() == newest
    assert {found["id"] for found in await workspace.listed("/memory_stores")} == {store, other}


async def test_a_replacement_before_the_start_is_found_before_any_model_work(stack, paused, store):
    gate = stack.gate()
    gate.open()
    dream_id = await paused.start(pair_input(), instructions=gate.instructions)
    await paused.mount(await paused.store(TIDY))

    await paused.post("/queue/resume")

    dream = await paused.ended(dream_id)
    assert_memory_changed(dream)
    assert gate.materials == []
    assert not any(dream["usage"].values())


async def test_putting_the_current_store_again_does_not_fail_the_dream(stack, workspace, store):
    gate, dream_id = await held_dream(stack, workspace)
    await workspace.mount(store)

    gate.open()

    assert output_of(await workspace.ended(dream_id)) == await workspace.mounted()


async def test_of_two_dreams_on_one_memory_exactly_one_swaps(paused, store):
    dream_ids = [await paused.start(pair_input()) for _ in range(2)]

    await paused.post("/queue/resume")

    winner, loser = sorted([await paused.ended(id_) for id_ in dream_ids], key=lambda dream: dream["status"])
    assert await paused.mounted() == output_of(winner)
    assert_memory_changed(loser)


async def test_writes_that_land_during_the_dream_are_in_the_output(stack, workspace, store):
    memories, route = await workspace.memories(store), f"/memory_stores/{store}/memories"
    gate, dream_id = await held_dream(stack, workspace)
    above = "# Sleep\n\n- The user wakes at six.\n\n"
    await workspace.post(route, {"path": "late.md", "content": "- The user has a dog.\n"})
    await workspace.post(f"{route}/{memories['health.md']['id']}", {"content": above + UNTIDY["health.md"]})
    await workspace.delete(f"{route}/{memories['work.md']['id']}")

    gate.open()

    files = await workspace.files(output_of(await workspace.ended(dream_id)))
    assert files.keys() == {"health.md", "late.md"}
    assert files["late.md"] == "- The user has a dog.\n"
    assert files["health.md"].startswith(above)
    assert files["health.md"].count(REPEATED_FACT) == 1


@pytest.mark.parametrize(
    "rewritten",
    [
        f"# Health\n\n{REPEATED_FACT}- The user runs on Sundays.\n",
        f"# Health\n\n- The user runs on Sundays.\n{REPEATED_FACT}",
    ],
    ids=["first copy left", "second copy left"],
)
async def test_a_merge_never_deletes_the_last_copy(stack, workspace, store, rewritten):
    health = (await workspace.memories(store))["health.md"]
    gate, dream_id = await held_dream(stack, workspace)
    await workspace.post(f"/memory_stores/{store}/memories/{health['id']}", {"content": rewritten})

    gate.open()

    files = await workspace.files(output_of(await workspace.ended(dream_id)))
    report = await workspace.get(f"/dreams/{dream_id}/report")
    assert files["health.md"] == rewritten
    assert (report["changes"], [rejected["op"] for rejected in report["rejected"]]) == ([], ["merge"])


async def test_a_session_imported_during_the_dream_is_left_for_the_next(stack, workspace, store):
    gate, dream_id = await held_dream(stack, workspace)
    await workspace.session(NEW_FACT, identity_id="idn_1", template_id="tmpl_1")
    gate.open()
    await workspace.reaches(dream_id, "completed")

    files = await workspace.files(output_of(await workspace.dream(pair_input())))

    assert NEW_FACT_WORD in "".join(files.values())
