"""Following a dream to its end."""

import asyncio

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from dreamd.cli.failures import CommandError, Exit
from dreamd.cli.terminal import console, safe
from dreamd.client import Client
from dreamd.contracts.dreams import Dream

_POLL_SECONDS = 0.2
_ENDED = ("completed", "failed", "canceled")


async def follow(client: Client, dream_id: str) -> Dream:
    """The dream once it has ended. Standard error shows a bar or, if it is no terminal, each phase.

    Cancelling this leaves the dream running.
    """
    screen = console(stderr=True)
    columns = (
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task, phase = None, None
        while (now := await client.dreams.progress(dream_id)).phase not in _ENDED:
            if task is None or now.phase != phase:
                if task is not None:
                    bar.remove_task(task)
                phase, label = now.phase, await _label(client, now.phase)
                task = bar.add_task(label, total=None, count="")
                if not screen.is_terminal:
                    screen.print(label)
            if now.total > 1:
                bar.update(task, completed=now.done, total=now.total, count=f"{now.done:,}/{now.total:,}")
            await asyncio.sleep(_POLL_SECONDS)
        return await client.dreams.wait(dream_id)


async def _label(client: Client, phase: str) -> str:
    if phase == "pending":
        queue = await client.queue.get()
        if queue.paused:
            return "pending: the queue is paused; `dreamd queue resume` lets it go on"
        if not queue.live_workers:
            return "pending: no worker is running"
    return safe(phase)


def require_completed(dream: Dream) -> None:
    if dream.error:
        code = dream.error.code or dream.error.type
        raise CommandError(f"{dream.id} failed: {dream.error.message} ({code})", Exit.NOT_COMPLETED)
    if dream.status != "completed":
        raise CommandError(f"{dream.id} is {dream.status}", Exit.NOT_COMPLETED)
