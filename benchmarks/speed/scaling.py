"""Throughput from one worker to four, when dreams wait on a slow LLM."""

import time
from contextlib import AsyncExitStack

from benchmarks.fake_llm import fake_llm
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.installation import Installation, Servers, installed
from benchmarks.speed.measuring import Chart, Results

_CALL_SECONDS = 1
_DREAMS_PER_WORKER = 60


async def _dreams_a_second(dreamd: Installation, count: int) -> float:
    """Each dream has one entry and one session, which makes one call."""
    corpora = [Corpus(seed) for seed in range(count)]
    stores = [await dreamd.store(corpus.store(1), [corpus.talk()[:2]]) for corpus in corpora]
    started = time.perf_counter()
    await dreamd.all_completed([await dreamd.request(store, "ultimate") for store in stores])
    return count / (time.perf_counter() - started)


async def measure(servers: Servers, results: Results, scale: float) -> None:
    rates: dict[str, float] = {}
    async with AsyncExitStack() as exits:
        llm = await exits.enter_async_context(fake_llm(delay=_CALL_SECONDS))
        dreamd = await exits.enter_async_context(installed(servers, "commands", "projector"))
        settings = {name.removeprefix("DREAMD_"): value for name, value in llm.environment("openai").items()}
        for workers in range(1, 5):
            await exits.enter_async_context(dreamd.service("worker", **settings))
            if workers == 3:
                continue
            calls, dreams = len(llm.calls), int(_DREAMS_PER_WORKER * workers * scale)
            rate = rates[name := f"{workers} worker{'s' * (workers > 1)}"] = await _dreams_a_second(
                dreamd, dreams
            )
            each = f"{(len(llm.calls) - calls) / dreams:.1f} calls of {_CALL_SECONDS} s each"
            results.add(
                "Slow LLM", name, f"{rate:.1f} dreams/s, {each}: {rate / rates['1 worker']:.2f}× one worker"
            )
    results.charts.append(Chart(f"Dreams a second, on an LLM that takes {_CALL_SECONDS} s", rates))
