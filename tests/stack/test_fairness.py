"""One workspace's backlog does not hold up another's dream."""

from dreamd.worker.claiming import fair_shares
from tests.harness.samples import TIDY
from tests.harness.workspace import store_input


def test_free_slots_go_to_the_workspace_that_runs_fewest():
    assert fair_shares([("busy", 3), ("quiet", 0), ("new", 0)], {}, free=8, slots=32) == {
        "quiet": 4,
        "new": 3,
        "busy": 1,
    }


def test_no_workspace_gets_the_last_quarter_of_a_worker():
    assert fair_shares([("busy", 20)], {"busy": 20}, free=12, slots=32) == {"busy": 4}
    assert fair_shares([("only", 0)], {}, free=1, slots=1) == {"only": 1}


async def test_a_newcomer_runs_while_a_backlog_holds_every_slot_it_may(new_stack):
    stack = await new_stack(worker_slots=4)
    busy, newcomer, gate = await stack.workspace(), await stack.workspace(), stack.gate()
    store = await busy.store(TIDY)
    for _ in range(8):
        await busy.start(store_input(store), instructions=gate.instructions)
    await gate.reached(3)

    assert (await newcomer.dream(store_input(await newcomer.store(TIDY))))["status"] == "completed"
    assert (await busy.get("/queue"))["running"] == 3
