"""Dreams whose primary input is a store."""

from tests.harness.reports import replay
from tests.harness.samples import NEW_FACT, NEW_FACT_WORD, REPEATED_FACT, TIDY, UNTIDY
from tests.harness.workspace import output_of, pair_input, sessions_input, store_input


async def sessions_read(workspace, dream):
    report = await workspace.get(f"/dreams/{dream['id']}/report")
    return [session["session_id"] for session in report["sessions"]]


async def test_the_output_is_a_new_store_and_the_input_is_untouched(workspace):
    store = await workspace.store(UNTIDY)
    before = await workspace.get(f"/memory_stores/{store}"), await workspace.memories(store)

    dream = await workspace.dream(store_input(store), sessions_input(await workspace.session(NEW_FACT)))

    text = "".join((await workspace.files(output_of(dream))).values())
    assert output_of(dream) != store
    assert text.count(REPEATED_FACT) == 1
    assert NEW_FACT_WORD in text
    assert (await workspace.get(f"/memory_stores/{store}"), await workspace.memories(store)) == before


async def test_the_report_replays_to_the_output_and_files_touched_lists_the_difference(workspace):
    files = {"z.md": "# Pets\n\n- Zoë has a cat 🐈.\n- Zoë has a cat 🐈.\n", **UNTIDY}
    store = await workspace.store(files)

    dream = await workspace.dream(store_input(store), sessions_input(await workspace.session(NEW_FACT)))

    report = await workspace.get(f"/dreams/{dream['id']}/report")
    output = await workspace.files(output_of(dream))
    touched = sorted(path for path in files | output if files.get(path) != output.get(path))
    assert report["input_memory_store_id"] == store
    assert replay(report, files) == output
    assert {"health.md", "z.md"} <= set(touched)
    assert dream["outputs"] == [
        {"type": "memory_store", "memory_store_id": output_of(dream), "files_touched": touched}
    ]
    counted = await workspace.get(f"/memory_stores/{output_of(dream)}")
    assert counted["entry_count"] == len(output)
    assert counted["total_size"] == sum(len(text.encode()) for text in output.values())


async def test_a_tidy_store_completes_with_an_equal_store_and_no_files_touched(workspace):
    store = await workspace.store(TIDY)

    dream = await workspace.dream(store_input(store))

    assert output_of(dream) != store
    assert dream["outputs"][0].keys() == {"type", "memory_store_id"}
    assert await workspace.files(output_of(dream)) == TIDY


async def test_a_memory_keeps_its_id_and_metadata_in_the_output(workspace):
    store = await workspace.store()
    for path, content in UNTIDY.items():
        memory = {"path": path, "content": content, "metadata": {"from": path}}
        await workspace.post(f"/memory_stores/{store}/memories", memory)

    output = await workspace.memories(output_of(await workspace.dream(store_input(store))))

    for path, memory in (await workspace.memories(store)).items():
        assert (output[path]["id"], output[path]["metadata"]) == (memory["id"], {"from": path})


async def test_the_output_outlives_its_input(workspace):
    store = await workspace.store(TIDY)
    dream = await workspace.dream(store_input(store))

    await workspace.delete(f"/memory_stores/{store}")

    assert await workspace.files(output_of(dream)) == TIDY


async def test_no_default_memory_moves_even_if_the_input_is_one(workspace):
    store = await workspace.mount(await workspace.store(UNTIDY))

    output_of(await workspace.dream(store_input(store)))

    assert await workspace.mounted() == store
    assert (await workspace.get(f"/memory_stores/{store}"))["superseded_by"] is None


async def test_the_store_is_read_as_it_is_when_the_dream_starts_running(paused):
    store = await paused.store()
    dream_id = await paused.start(store_input(store))
    await paused.post(f"/memory_stores/{store}/memories", {"path": "late.md", "content": "- Came late.\n"})

    await paused.post("/queue/resume")

    assert await paused.files(output_of(await paused.ended(dream_id))) == {"late.md": "- Came late.\n"}


async def test_named_sessions_are_read_first_then_the_unread_ones_oldest_first(stack, workspace):
    store, gate = await workspace.store(TIDY), stack.gate()
    gate.open()
    newer = await workspace.session("Hello", memory_store_id=store, created_at="2026-03-02T09:00:00Z")
    older = await workspace.session("Hi", memory_store_id=store, created_at="2026-03-01T09:00:00Z")
    named = await workspace.session("Good morning")
    await workspace.session("Nobody's")
    await workspace.session("Another store's", memory_store_id=await workspace.store())

    dream = await workspace.dream(store_input(store), sessions_input(named), instructions=gate.instructions)

    assert [conversation.id for conversation in gate.materials[0].conversations] == [named, older, newer]
    assert set(await sessions_read(workspace, dream)) == {named, older, newer}


async def test_an_ancestors_sessions_are_read_once(workspace):
    store = await workspace.store(TIDY)
    await workspace.session("Hello", memory_store_id=store)
    child = output_of(await workspace.dream(store_input(store)))
    unread = await workspace.session(NEW_FACT, memory_store_id=store)

    dream = await workspace.dream(store_input(child))

    assert await sessions_read(workspace, dream) == [unread]


async def test_a_dream_with_nothing_new_calls_no_model(workspace):
    await workspace.mount(await workspace.store(UNTIDY))
    await workspace.session(NEW_FACT, identity_id="idn_1", template_id="tmpl_1")
    first = await workspace.dream(pair_input())

    second = await workspace.dream(pair_input())

    assert first["usage"]["input_tokens"] > 0
    assert not any(second["usage"].values())
    assert await workspace.files(output_of(second)) == await workspace.files(output_of(first))


async def test_many_dreams_run_at_once(stack, workspace):
    gate, store = stack.gate(), store_input(await workspace.store(TIDY))
    dream_ids = [await workspace.start(store, instructions=gate.instructions) for _ in range(12)]

    await gate.reached(times=12)
    assert (await workspace.get("/queue"))["running"] == 12
    gate.open()

    assert len({output_of(await workspace.ended(dream_id)) for dream_id in dream_ids}) == 12
    assert len(gate.materials) == 12
