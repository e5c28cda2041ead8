"""One dream's calls: within its token cap and its retry budget, and never paid for twice."""

import asyncio
import hashlib
import json
import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import astuple
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from dreamd.consolidation.host import Host, ModelError
from dreamd.consolidation.llm.limits import Limits, tokens
from dreamd.consolidation.llm.model import Fault, LanguageModel, Question, Reply, Unavailable
from dreamd.contracts.usage import Usage

Unit = TypeVar("Unit")
Answer = TypeVar("Answer", bound=BaseModel)
Result = TypeVar("Result")
Setback = Fault | Literal["capped"]

_SAVED_FORMAT = "1"
_FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120


class Calls:
    def __init__(self, model: LanguageModel, limits: Limits, host: Host) -> None:
        self._model, self._limits, self._host = model, limits, host
        # Why work was left undone.
        self.setbacks: set[Setback] = set()
        self.usable = 0
        self._unusable = 0
        self._retries = 0
        self._outages = 0
        self._resume_at = 0.0
        self._in_flight = 0
        self._uncounted = 0
        self._landed = asyncio.Event()

    async def ask_all(
        self,
        phase: str,
        chunks: Sequence[Sequence[Unit]],
        pose: Callable[[Sequence[Unit]], tuple[Question, Callable[[Answer], Result]]],
        shape: type[Answer],
        cap_share: float = 1.0,
    ) -> list[tuple[Sequence[Unit], Result]]:
        """The chunks, or halves of them, that were answered, in order. `pose` gives a question and its reader.

        No more calls wait for a turn than may be open, so a large dream cannot queue ahead of a small one.
        """
        waiting: deque[tuple[tuple[int, ...], Sequence[Unit]]] = deque()
        waiting.extend(((at,), chunk) for at, chunk in enumerate(chunks))
        answered: dict[tuple[int, ...], tuple[Sequence[Unit], Result]] = {}
        total, done = sum(map(len, chunks)), 0

        async def work() -> None:
            nonlocal done
            while waiting and not self._is_hopeless():
                place, chunk = waiting.popleft()
                question, read = await asyncio.to_thread(pose, chunk)
                answer = await self._answer(question, len(place), shape, cap_share)
                if not isinstance(answer, str):
                    answered[place] = chunk, await asyncio.to_thread(read, answer)
                    done += len(chunk)
                    self._host.progress(phase, done, total)
                elif answer != "capped" and (len(chunk) > 1 or answer == "malformed") and self._may_retry():
                    # Half is likelier to fit, and sets what a model refuses apart from the rest.
                    half = (len(chunk) + 1) // 2
                    halves = [((*place, 1), chunk[half:]), ((*place, 0), chunk[:half])]
                    waiting.extendleft(part for part in halves if part[1])
                else:
                    self.setbacks.add(answer)

        self._host.progress(phase, 0, total)
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(self._limits.parallel_calls, len(chunks))):
                    workers.create_task(work())
        except* ModelError as failed:
            raise failed.exceptions[0] from None
        return [answered[place] for place in sorted(answered)]

    def _is_hopeless(self) -> bool:
        """A model that has given nothing usable is not paid to go through the rest."""
        return not self.usable and self._unusable > self._limits.retries and bool(self.setbacks)

    def _may_retry(self) -> bool:
        self._retries += 1
        return self._retries <= self._limits.retries

    async def _answer(
        self, question: Question, attempt: int, shape: type[Answer], cap_share: float
    ) -> Answer | Setback:
        identity = json.dumps([_SAVED_FORMAT, self._model.identity, attempt, *astuple(question)])
        key = hashlib.sha256(identity.encode()).digest()
        if saved := await self._host.saved_call(key):
            reply = Reply(*json.loads(saved))
        elif paid := await self._pay(question, int(self._limits.token_cap * cap_share)):
            reply = paid
            await self._host.save_call(key, json.dumps([reply.text, reply.fault]))
        else:
            return "capped"
        answer = reply.fault or _parsed(reply.text, shape)
        self.usable += not isinstance(answer, str)
        self._unusable += isinstance(answer, str)
        return answer

    async def _pay(self, question: Question, cap: int) -> Reply | None:
        asked = tokens(question.rules + question.schema + question.data)
        most = asked + question.reply_tokens
        while True:
            await asyncio.sleep(max(self._resume_at - time.monotonic(), 0))
            # Calls in flight count at their most, so one that does not fit yet may fit once they land.
            while self._spent() + self._in_flight + most > cap:
                if not self._in_flight:
                    return None
                self._landed.clear()
                await self._landed.wait()
            self._in_flight += most
            outages = self._outages
            try:
                reply = await self._model.ask(question, self._host)
            except Unavailable as outage:
                self._back_off(outage, is_new=outages == self._outages)
            else:
                self._uncounted += 0 if reply.counted else asked + tokens(reply.text)
                return reply
            finally:
                self._in_flight -= most
                self._landed.set()

    def _spent(self) -> int:
        paid = (share for share in self._host.spent() if not share.local)
        return self._uncounted + sum(getattr(share, count) for share in paid for count in Usage.model_fields)

    def _back_off(self, outage: Unavailable, is_new: bool) -> None:
        """Pauses all of the dream's calls. Those that were open together and failed together cost one retry."""
        failed = f"The LLM ({self._model.identity}) is unavailable. {outage}"
        if outage.lasting:
            raise ModelError("model_unavailable", failed)
        if (outage.wait or 0) > _LONGEST_WAIT_SECONDS:
            raise ModelError("model_unavailable", f"{failed} It asked for a wait of {outage.wait:.0f} s.")
        if is_new and not self._may_retry():
            raise ModelError("model_unavailable", f"{failed} The dream's retries are used up.")
        self._outages += is_new
        growing = min(_FIRST_WAIT_SECONDS * 2 ** (self._outages - 1), _LONGEST_WAIT_SECONDS)
        wait = growing * random.uniform(0.5, 1) if outage.wait is None else outage.wait
        self._resume_at = max(self._resume_at, time.monotonic() + wait)


def _parsed(text: str, shape: type[Answer]) -> Answer | Literal["malformed"]:
    """A server that enforces no schema lets a model put a code fence or a remark around its JSON."""
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1].encode(errors="replace"))
    except ValidationError:
        return "malformed"
