"""Child processes that cannot outlive this one."""

import asyncio
import os
import signal
import subprocess
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dreamd.embedded.errors import EmbeddedError

# Wide, because recovery after a crash reads every unflushed log.
_START_SECONDS = 300
_STOP_SECONDS = 30
_LOG_BYTES = 10_000_000


@dataclass(frozen=True)
class Child:
    name: str
    log: Path
    process: subprocess.Popen[bytes]

    async def ended(self) -> EmbeddedError:
        """Wait for the process to end, and return the error to raise if it should not have."""
        while (status := self.process.poll()) is None:
            await asyncio.sleep(0.1)
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return EmbeddedError(f"{self.name} {how}; its log is {self.log}")

    async def succeeded(self) -> None:
        failure = await self.ended()
        if self.process.returncode:
            raise failure

    async def ready(self, answers: Callable[[], Awaitable[bool]]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not await answers():
            if self.process.poll() is not None:
                raise await self.ended()
            if time.monotonic() > deadline:
                raise EmbeddedError(
                    f"{self.name} did not answer in {_START_SECONDS} s; its log is {self.log}"
                )
            await asyncio.sleep(0.05)

    async def stop(self, request: signal.Signals) -> None:
        """Ask for a clean shutdown and give it time. Leaving `running_child` ends what is left."""
        self.process.send_signal(request)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.ended(), _STOP_SECONDS)


@asynccontextmanager
async def running_child(
    name: str, command: Sequence[str | Path], log: Path, *, abort: str = "KILL", **options: Any
) -> AsyncIterator[Child]:
    """Run `command` until the block ends or this process dies; then it gets the signal named `abort`.

    A guard shell leads the child's process group and blocks on a pipe from us. However we end, the
    pipe closes and the guard signals its own group, which no stranger can be in. The separate group
    also keeps a terminal's Ctrl-C from the child, so that the services can drain first.
    """
    if log.exists() and log.stat().st_size > _LOG_BYTES:
        log.replace(log.with_suffix(".old.log"))
    with subprocess.Popen(
        ["/bin/sh", "-c", f"trap '' HUP INT QUIT TERM; read _; kill -s {abort} 0"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    ) as guard:
        with log.open("ab") as output:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=guard.pid,
                **options,
            )
        try:
            yield Child(name, log, process)
        finally:
            # No await from here on, so that a second cancellation cannot skip the clean-up.
            process.send_signal(signal.Signals[f"SIG{abort}"])
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)
            process.wait()


@asynccontextmanager
async def watching(children: Sequence[Child]) -> AsyncIterator[None]:
    """Cancel the block and raise EmbeddedError, in an ExceptionGroup, if one of `children` ends."""

    async def watch(child: Child) -> None:
        raise await child.ended()

    async with asyncio.TaskGroup() as group:
        watchers = [group.create_task(watch(child)) for child in children]
        yield
        for watcher in watchers:
            watcher.cancel()
