"""The dreams that one worker holds: claiming them, keeping their leases, and handing them over."""

import asyncio
import time
from contextlib import suppress

import structlog

from dreamd.consolidation.engine import Consolidator
from dreamd.postgres import leases
from dreamd.postgres.database import Database
from dreamd.postgres.leases import Lease
from dreamd.runtime import metrics
from dreamd.runtime.ids import new_id
from dreamd.runtime.loops import Alarm, Outage, stop
from dreamd.worker import completion
from dreamd.worker.claiming import Round, claim
from dreamd.worker.execution import Executor
from dreamd.worker.run import Run

log = structlog.get_logger()

_POLL_SECONDS = 0.5
_BEAT_SECONDS = 0.5
_PRESENCE_SECONDS = 2
_DRAIN_SECONDS = 10


class Slots:
    def __init__(self, executor: Executor, renewals: Database) -> None:
        """`renewals` is a pool of its own, or leases would run out while busy dreams queue for connections."""
        self._renewals = renewals
        self.pending_alarm = Alarm()
        self.stopped_alarm = Alarm()
        self._id = new_id("worker")
        self._executor = executor
        self._settings = executor.settings
        self._database = executor.database
        self._runs: dict[Lease, Run] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._claiming = asyncio.Lock()
        self._next_takeover = 0.0
        # Most dreams of the last round were settled, as in a nightly sweep.
        self._sweeping = False

    async def fill(self) -> None:
        """One round of claiming, then a wait for a reason to try again."""
        if len(self._runs) < self._settings.worker_slots:
            async with self._claiming:
                await self._claim()
        await self.pending_alarm.wait(_POLL_SECONDS)

    async def _claim(self) -> None:
        claims, ended, took_all = await self._round()
        self._executor.count(ended)
        self._sweeping = len(ended) > len(claims)
        if claims or ended:
            self._executor.relay.ring()
            if not took_all:
                self.pending_alarm.ring()
        for claimed in claims:
            run = Run(
                claimed, self._database, self._executor.consolidator.uses_llm(claimed.state.dream.model.id)
            )
            self._runs[run.lease] = run
            metrics.WORKER_DREAMS.inc()
            metrics.LEASE_EXPIRIES.inc(claimed.expired)
            task = asyncio.create_task(self._execute(run))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _round(self) -> Round:
        if take_over := time.monotonic() >= self._next_takeover:
            self._next_takeover = time.monotonic() + _POLL_SECONDS
        held = [run.claim for run in self._runs.values()]

        async def attempt(consolidator: Consolidator | None, look_ahead: bool) -> Round:
            return await self._database.transact(
                claim, self._settings, held, consolidator, take_over=take_over, look_ahead=look_ahead
            )

        try:
            return await attempt(self._executor.consolidator, look_ahead=self._sweeping)
        except Outage:
            raise
        except Exception:
            # Each then goes the long way, alone, where a fault can fail no other.
            log.exception("a batch of dreams could not be completed")
            return await attempt(None, look_ahead=False)

    async def _execute(self, run: Run) -> None:
        try:
            await self._executor.execute(run)
        except Exception:
            # Its lease now expires, which counts as an attempt.
            log.exception("a dream could not be ended")
        finally:
            self._free(run)

    def _free(self, run: Run) -> None:
        del self._runs[run.lease]
        metrics.WORKER_DREAMS.dec()
        self.pending_alarm.ring()

    async def beat(self) -> None:
        """Renew the leases, save progress and usage, and stop each dream that is no longer ours."""
        await self.stopped_alarm.wait(min(_BEAT_SECONDS, self._settings.lease_seconds / 4))
        if not (runs := list(self._runs.values())):
            return
        beats = [run.beat() for run in runs]
        held = await self._renewals.read(leases.renew_held, beats, self._settings.lease_seconds)
        for run in runs:
            if run.lease not in held:
                run.interrupt()

    async def announce_usage(self) -> None:
        """Apart from `beat`, which must never wait for a dream's lock."""
        await asyncio.sleep(min(1, self._settings.usage_event_seconds))
        for run in list(self._runs.values()):
            if usage := run.usage_to_announce(self._settings.usage_event_seconds):
                await self._database.transact(completion.announce_usage, run.lease, usage)
                self._executor.relay.ring()

    async def show_presence(self) -> None:
        await self._database.read(leases.worker_seen, self._id)
        await asyncio.sleep(_PRESENCE_SECONDS)

    async def drain(self) -> None:
        """Claim no more, and hand every dream over without using up an attempt."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                # Never released. A claim that is under way finishes first, so that none is left unowned.
                await self._claiming.acquire()
                for run in self._runs.values():
                    run.interrupt()
                while self._tasks:
                    await asyncio.wait(self._tasks)

    async def aclose(self) -> None:
        await stop(*self._tasks)
        with suppress(TimeoutError, Outage):
            await asyncio.wait_for(self._database.read(leases.worker_left, self._id), 1)
