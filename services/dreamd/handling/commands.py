"""The one handler behind both entrances, Kafka and HTTP. It takes commands in batches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from dreamd.contracts.dreams import Dream, DreamRequest, MemoryStoreInput, named_sessions, primary_input
from dreamd.contracts.errors import Refusal, Refused, not_found
from dreamd.handling.recording import record
from dreamd.lifecycle import decisions
from dreamd.lifecycle.state import DreamState, Pair, Target, Transition
from dreamd.postgres import command_log, dreams, event_log, mounts, read_model, sessions, stores
from dreamd.postgres.connection import Connection, lock_names
from dreamd.runtime.ids import now

# A cancel from Kafka may overtake its request, so it is remembered when the dream is unknown.
Action = DreamRequest | Literal["cancel", "cancel-even-early", "archive"]
# None answers a cancel that came early.
Answer = Dream | Refusal | None

_TOO_MANY_PENDING = Refusal(
    type="rate_limit_error",
    code="too_many_pending_dreams",
    message="This workspace has as many pending dreams as it may. Try again when some have run.",
)


@dataclass(frozen=True, slots=True)
class Command:
    workspace: str
    dream_id: str
    action: Action
    traceparent: str | None = None


@dataclass
class _Facts:
    """All that a batch's decisions depend on, kept current from one command to the next."""

    states: dict[str, DreamState]
    early_cancels: set[tuple[str, str]] = field(default_factory=set)
    store_workspaces: dict[str, str] = field(default_factory=dict)
    session_workspaces: dict[str, str] = field(default_factory=dict)
    default_memories: dict[Pair, Target] = field(default_factory=dict)
    room: dict[str, int] = field(default_factory=dict)


async def handle(conn: Connection, commands: Sequence[Command], max_pending: int) -> list[Answer]:
    """Call in a transaction. Answers in order."""
    if not commands:
        return []
    facts = await _lock_and_look_up(conn, commands, max_pending)
    answers: list[Answer] = []
    transitions: list[Transition] = []
    for command in commands:
        state = facts.states.get(command.dream_id)
        if command.action == "cancel-even-early" and not (state and state.workspace == command.workspace):
            facts.early_cancels.add((command.dream_id, command.workspace))
            await command_log.remember_early_cancel(conn, command.dream_id, command.workspace)
            answers.append(None)
        elif isinstance(decision := _decide(command, state, facts), Refusal):
            answers.append(decision)
        else:
            transitions += decision
            if decision:
                facts.states[command.dream_id] = decision[-1].state
            answers.append(facts.states[command.dream_id].dream)
    await record(conn, transitions)
    return answers


async def handle_and_project(conn: Connection, command: Command, max_pending: int) -> Dream:
    """For callers that must read their own write. Raises Refused."""
    (answer,) = await handle(conn, [command], max_pending)
    if not isinstance(answer, Dream):
        raise Refused(answer or not_found("dream"))
    await read_model.project(conn, await event_log.latest(conn, [answer.id]))
    return answer


async def _lock_and_look_up(conn: Connection, commands: Sequence[Command], max_pending: int) -> _Facts:
    dream_ids = [command.dream_id for command in commands]
    # A request and its cancel can reach two consumers at once, when no row exists for them to lock.
    await lock_names(conn, dream_ids)
    facts = _Facts(await dreams.lock(conn, dream_ids))
    requests = [(c.workspace, c.action) for c in commands if isinstance(c.action, DreamRequest)]
    if not requests:
        return facts
    store_ids, pairs = set(), set()
    for workspace, request in requests:
        primary = primary_input(request.inputs)
        if isinstance(primary, MemoryStoreInput):
            store_ids.add(primary.memory_store_id)
        else:
            pairs.add(Pair(workspace, primary.identity_id, primary.template_id))
    session_ids = {session_id for _, request in requests for session_id in named_sessions(request.inputs)}
    facts.early_cancels = await command_log.early_cancels(conn, dream_ids)
    facts.default_memories = await mounts.targets(conn, pairs, lock="KEY SHARE")
    heads = await stores.heads(conn, store_ids, lock="KEY SHARE")
    facts.store_workspaces = {head.id: head.workspace for head in heads.values()}
    facts.session_workspaces = await sessions.workspaces_of(conn, session_ids)
    for workspace, wanted in Counter(workspace for workspace, _ in requests).items():
        facts.room[workspace] = await dreams.room_for_pending(conn, workspace, max_pending, wanted)
    return facts


def _decide(command: Command, state: DreamState | None, facts: _Facts) -> decisions.Decision:
    if isinstance(command.action, DreamRequest):
        if state:
            return decisions.request_again(state, command.workspace, command.action)
        return _create(command, command.action, facts)
    if state is None or state.workspace != command.workspace:
        return not_found("dream")
    return (decisions.archive if command.action == "archive" else decisions.cancel)(state, now())


def _create(command: Command, request: DreamRequest, facts: _Facts) -> decisions.Decision:
    workspace, primary = command.workspace, primary_input(request.inputs)
    if isinstance(primary, MemoryStoreInput):
        if facts.store_workspaces.get(primary.memory_store_id) != workspace:
            return not_found("memory_store")
        target = Target(primary.memory_store_id)
    elif (pair := Pair(workspace, primary.identity_id, primary.template_id)) in facts.default_memories:
        target = facts.default_memories[pair]
    else:
        return not_found("default_memory")
    if any(facts.session_workspaces.get(named) != workspace for named in named_sessions(request.inputs)):
        return not_found("session")
    if facts.room[workspace] <= 0:
        return _TOO_MANY_PENDING
    facts.room[workspace] -= 1
    return decisions.create(
        workspace,
        command.dream_id,
        request,
        target,
        now(),
        canceled_early=(command.dream_id, workspace) in facts.early_cancels,
        traceparent=command.traceparent,
    )
