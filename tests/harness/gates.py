"""Holds a dream in `running`, after the real consolidator has done its work and before it is committed."""

import asyncio
import threading
from uuid import uuid4

from tests.harness.waiting import PATIENCE_SECONDS, eventually


class Gate:
    """Stops every dream whose instructions are `gate.instructions`."""

    def __init__(self, *, freeze=False):
        self.instructions = f"gate-{uuid4().hex}"
        # Blocks the first worker's whole event loop, like a paused process. That worker needs `own_loop`.
        self._freeze = freeze
        self._opened = threading.Event()
        self._thawed = threading.Event()
        self._error = self._error_on_thaw = None
        self.materials = []
        self.hosts = []
        self.interruptions = 0

    async def reached(self, times=1):
        await eventually(lambda: len(self.materials) >= times)

    def open(self):
        self._opened.set()
        self._thawed.set()

    def thaw(self, error=None):
        """Let the frozen worker go on, or raise, while later ones stay held."""
        self._error_on_thaw = error
        self._thawed.set()

    def fail(self, error):
        """Make the consolidation raise."""
        self._error = error
        self.open()

    async def hold(self, material, host):
        self.hosts.append(host)
        self.materials.append(material)
        if self._freeze and len(self.materials) == 1:
            self._thawed.wait(PATIENCE_SECONDS)
            if self._error_on_thaw:
                raise self._error_on_thaw
            return
        try:
            await eventually(self._opened.is_set)
        except asyncio.CancelledError:
            self.interruptions += 1
            raise
        if self._error:
            raise self._error


class GatedConsolidator:
    def __init__(self, real):
        self._real = real
        self.gates = {}

    def __getattr__(self, name):
        return getattr(self._real, name)

    async def plan(self, material, host):
        plan = await self._real.plan(material, host)
        if gate := self.gates.get(material.instructions):
            await gate.hold(material, host)
        return plan
