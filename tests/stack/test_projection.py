"""The read model ends up the same however events are shuffled, repeated and batched."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dreamd.contracts.messages import EventRef
from dreamd.postgres.database import open_database
from dreamd.postgres.read_model import project
from tests.harness.samples import TIDY
from tests.harness.workspace import store_input


@pytest.fixture(scope="module")
async def history(stack):
    """`{event: the Dream in it}` for a completed, a failed and a canceled dream, all archived."""
    workspace = await stack.workspace()
    tidy, empty = store_input(await workspace.store(TIDY)), store_input(await workspace.store())
    dreams = [await workspace.dream(tidy), await workspace.dream(empty)]
    await workspace.post("/queue/pause")
    dreams.append(await workspace.post(f"/dreams/{await workspace.start(tidy)}/cancel"))
    events = []
    for dream in dreams:
        await workspace.post(f"/dreams/{dream['id']}/archive")
        events += await workspace.events(dream["id"], until="dream.archived")
    return {EventRef(e["subject"], e["data"]["version"], e["id"]): e["data"]["dream"] for e in events}


@pytest.fixture(scope="module")
async def projected(stack, history):
    """Gives the rows that these batches make of an empty read model, and leaves the real one as it was."""
    dream_ids = [event.dream_id for event in history]

    async def rows_after(batches):
        async with database.connection() as connection:
            transaction = connection.transaction()
            await transaction.start()
            try:
                await connection.execute("DELETE FROM read_model WHERE id = ANY($1)", dream_ids)
                for batch in batches:
                    await project(connection, batch)
                rows = await connection.fetch("SELECT * FROM read_model WHERE id = ANY($1)", dream_ids)
            finally:
                await transaction.rollback()
        return {row["id"]: (row["version"], row["status"], json.loads(row["dream"])) for row in rows}

    async with open_database(stack.settings) as database:
        yield rows_after


@settings(deadline=None, max_examples=60)
@given(data=st.data())
async def test_each_dream_shows_the_newest_event_that_has_arrived(history, projected, data):
    batches = data.draw(st.lists(st.lists(st.sampled_from(list(history)), max_size=8), max_size=6))
    arrived = sorted(event for batch in batches for event in batch)

    rows = await projected(batches)

    assert rows == {e.dream_id: (e.version, history[e]["status"], history[e]) for e in arrived}


async def test_an_event_that_is_not_in_the_log_is_skipped(history, projected):
    first, *_, last = (event for event in history if event.dream_id == min(history).dream_id)
    from_before_a_restore = [last._replace(event_id="evt_lost"), last._replace(version=last.version + 1)]

    assert await projected([from_before_a_restore]) == {}
    assert await projected([[first, *from_before_a_restore]]) == await projected([[first]])
