"""`dreamd serve worker`, with test hooks: `python -m tests.chaos.launcher NAME [fence|swap]`.

The hooks delay or kill a dream after its real consolidation, and log each stale write that reaches the fence.
A last argument takes a safeguard out, to show that the checker notices.
"""

import asyncio
import os
import random
import signal
import sys
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import structlog

POISON = "chaos-poison"
HOLD = "chaos-hold-"
STALE = "a stale write reached the fence"


@contextmanager
def closed_gate(folder):
    """Holds each dream whose instructions are its name. It is a file that names the workers who may pass."""
    gate = folder / f"{HOLD}{uuid4().hex}"
    gate.write_text("")
    yield gate
    gate.write_text("all")


def _slow_dreams_down(worker_name):
    from dreamd.consolidation.engine import Consolidator

    real = Consolidator.plan

    async def plan(self, material, host):
        planned = await real(self, material, host)
        if material.instructions == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        # Stands in for an LLM's latency, so that writes and faults find dreams in flight.
        await asyncio.sleep(random.uniform(0, 1))
        while material.instructions.startswith(HOLD) and _holds(Path(material.instructions), worker_name):
            await asyncio.sleep(0.05)
        return planned

    Consolidator.plan = plan


def _holds(gate, worker_name):
    return not {worker_name, "all"} & set(gate.read_text().split())


def _watch_the_fence(take_out):
    from dreamd.postgres import leases

    real = leases.lock_held

    async def lock_held(conn, held):
        states = await real(conn, held)
        stale = {lease.dream_id for lease in held} - {state.dream.id for state in states}
        if take_out and stale:
            query = "SELECT id, claim FROM dreams WHERE id = ANY($1) FOR UPDATE"
            states += await real(conn, [leases.Lease(*row) for row in await conn.fetch(query, stale)])
        for dream_id in stale:
            structlog.get_logger().info(STALE, dream_id=dream_id)
        return states

    leases.lock_held = lock_held


def _swap_without_comparing():
    from dreamd.lifecycle import failures
    from dreamd.postgres import stores
    from dreamd.worker import inputs, settled

    real = inputs.lock_inputs

    async def lock_inputs(conn, states, *lock):
        found = await real(conn, states, *lock)
        heads = await stores.heads(conn, {state.target.store_id for state in states}, lock="NO KEY UPDATE")
        return [
            heads[state.target.store_id] if head is failures.MEMORY_CHANGED else head
            for state, head in zip(states, found, strict=True)
        ]

    inputs.lock_inputs = settled.lock_inputs = lock_inputs


def _serve(worker_name, without=None):
    from dreamd.cli.main import main

    _slow_dreams_down(worker_name)
    _watch_the_fence(take_out=without == "fence")
    if without == "swap":
        _swap_without_comparing()
    sys.argv = ["dreamd", "serve", "worker"]
    main()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
