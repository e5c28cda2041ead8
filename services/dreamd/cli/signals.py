"""Running a command's coroutine so that Ctrl-C, SIGTERM and a closed terminal end it cleanly."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable

import uvloop

UntilStopped = Callable[[], Awaitable[None]]


def run_interruptibly(command: Callable[[UntilStopped], Awaitable[None]]) -> None:
    """Run `command`, giving it a function that waits for a signal.

    A signal wakes that function, so the command can drain; if nothing is waiting, it cancels the
    command. A second Ctrl-C ends the process at once, and the embedded servers end with it.
    """
    # Not asyncio.run, which would wait for a model download in its thread pool.
    if status := uvloop.new_event_loop().run_until_complete(_run(command)):
        raise SystemExit(status)


async def heed_signals() -> None:
    """Lets a signal that came during blocking work cancel the command, before it does something lasting."""
    # The loop needs one turn to read the signal, one to run its handler and one to cancel.
    for _ in range(4):
        await asyncio.sleep(0)


async def _run(command: Callable[[UntilStopped], Awaitable[None]]) -> int:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    waiting = False
    received = 0

    async def until_stopped() -> None:
        nonlocal waiting
        waiting = True
        await stop.wait()

    task = asyncio.ensure_future(command(until_stopped))

    def on_signal(number: int) -> None:
        nonlocal received
        # Only Ctrl-C: `make` and `timeout` pass on a SIGTERM that the whole group already got.
        if received and number == signal.SIGINT:
            os._exit(128 + number)
        if not received and not waiting:
            task.cancel()
        received = number
        stop.set()

    loop.add_signal_handler(signal.SIGINT, on_signal, signal.SIGINT)
    loop.add_signal_handler(signal.SIGTERM, on_signal, signal.SIGTERM)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As `nohup` leaves it.
        loop.add_signal_handler(signal.SIGHUP, on_signal, signal.SIGHUP)
    try:
        await task
    except asyncio.CancelledError:
        if not received:
            raise
        return 128 + received
    return 0
