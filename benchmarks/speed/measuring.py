"""Clocks, percentiles, bounded waits, and the rows of the result."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import psutil

T = TypeVar("T")


@dataclass(frozen=True)
class Chart:
    """One panel of bars."""

    title: str
    bars: dict[str, float]


@dataclass
class Results:
    rows: list[tuple[str, str, str]] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    def add(self, section: str, what: str, figure: str) -> None:
        self.rows.append((section, what, figure))
        print(f"{section}: {what}: {figure}", flush=True)


def cpu_seconds() -> float:
    """Of this process and all below it, ended ones too: the servers, the services, the peers and the load."""
    total, me = 0.0, psutil.Process()
    for process in (me, *me.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def percentile(samples: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return sorted(samples)[math.ceil(share * len(samples)) - 1]


async def until(probe: Callable[[], Awaitable[T | None]], every: float = 0.05, seconds: float = 900) -> T:
    deadline = time.monotonic() + seconds
    while not (result := await probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The benchmark waited {seconds} s in vain.")
        await asyncio.sleep(every)
    return result
