"""Which dreams a worker takes next."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dreamd.consolidation.engine import Consolidator
from dreamd.handling.recording import record
from dreamd.lifecycle import decisions
from dreamd.lifecycle.state import Transition
from dreamd.postgres import leases
from dreamd.postgres.connection import Connection
from dreamd.postgres.leases import Claim
from dreamd.runtime.settings import Settings
from dreamd.worker.settled import complete_settled

# A dream that kills its worker takes its neighbours' leases with it. From this many lost leases on,
# a dream runs apart from others like it, so only the guilty one goes on losing attempts.
_SUSPECT_AFTER = 2
_NO_LIMIT = 2**31 - 1
# Enough to spread a transaction's cost thin, and few enough that a newcomer hardly waits for it.
_LOOK_AHEAD = 200


class Round(NamedTuple):
    claims: list[Claim]
    ended: list[Transition]
    # Every pending dream that it could lock was taken, so another round would find none.
    took_all: bool


def fair_shares(
    waiting: Sequence[tuple[str, int]], held_here: Mapping[str, int], free: int, slots: int
) -> Counter[str]:
    """Give each free slot to the workspace that runs the fewest dreams, or else has waited longest.

    No workspace gets a worker's last quarter, so that a newcomer never waits behind one long backlog.
    """
    most = slots - slots // 4
    shares: Counter[str] = Counter()
    queue = [(running, order, workspace) for order, (workspace, running) in enumerate(waiting)]
    heapq.heapify(queue)
    while queue and free:
        running, order, workspace = heapq.heappop(queue)
        if held_here.get(workspace, 0) + shares[workspace] < most:
            shares[workspace] += 1
            free -= 1
            heapq.heappush(queue, (running + 1, order, workspace))
    return shares


async def claim(
    conn: Connection,
    settings: Settings,
    held: Sequence[Claim],
    consolidator: Consolidator | None,
    *,
    take_over: bool,
    look_ahead: bool,
) -> Round:
    """Call in a transaction. Dreams that others left come before new ones.

    Given a consolidator, settled dreams end here and need no slot. `look_ahead` seeks them past the free slots.
    """
    taken = await _take_over(conn, settings, held) if take_over else []
    held = [*held, *taken]
    waiting = await leases.waiting_workspaces(conn)
    shares = fair_shares(
        waiting,
        Counter(claim.state.workspace for claim in held),
        settings.worker_slots - len(held),
        settings.worker_slots,
    )
    ahead = _LOOK_AHEAD // len(shares) if look_ahead and shares else 0
    sought = Counter({name: max(share, ahead) for name, share in shares.items()})
    pending = await leases.lock_pending(conn, sought)
    found = Counter(state.workspace for state in pending)
    starts = [transition for state in pending for transition in decisions.start(state)]
    ended = (
        await complete_settled(conn, [start.state for start in starts], consolidator) if consolidator else []
    )
    chosen = {transition.state.dream.id for transition in ended}
    to_run = []
    for state in (start.state for start in starts):
        if state.dream.id not in chosen and shares[state.workspace] > 0:
            shares[state.workspace] -= 1
            chosen.add(state.dream.id)
            to_run.append(state)
    granted = await leases.grant(conn, to_run, settings.lease_seconds)
    await record(conn, [start for start in starts if start.state.dream.id in chosen] + ended)
    took_all = len(chosen) == len(pending) and all(found[name] < sought[name] for name, _ in waiting)
    return Round(taken + granted, ended, took_all)


async def _take_over(conn: Connection, settings: Settings, held: Sequence[Claim]) -> list[Claim]:
    free = settings.worker_slots - len(held)
    suspect = max(1, min(_SUSPECT_AFTER, settings.max_attempts - 1))
    has_suspect = any(claim.lost_leases >= suspect for claim in held)
    own = [claim.lease.dream_id for claim in held]
    taken: list[Claim] = []
    for lost_leases, most in (
        (range(settings.max_attempts, _NO_LIMIT), free),
        (range(suspect, settings.max_attempts), 0 if has_suspect else 1),
        (range(suspect), free),
    ):
        if limit := min(most, free - len(taken)):
            taken += await leases.take_over(conn, limit, lost_leases, own, settings.lease_seconds)
    return taken
