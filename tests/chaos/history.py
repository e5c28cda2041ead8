"""What happened during a run, and what was found after it. Plain data, so that a failed run can be kept."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Command:
    """A request, cancel or archive. Over Kafka it was acknowledged by the broker, and is answered by a reply."""

    kind: str
    dream_id: str
    request: dict | None = None
    kafka_id: str | None = None
    # Over HTTP, one for each time that it was sent: a Dream, or an error.
    answers: list[dict] = field(default_factory=list)


@dataclass
class Epoch:
    """A pair's acknowledged writes, from one store that its client mounted until the next."""

    first_store_id: str
    # Each path's last content, or None after a delete.
    files: dict[str, str | None] = field(default_factory=dict)


@dataclass
class Fault:
    name: str
    # The dream that was kept in `running` for as long as it lasted, and how many ran when it began.
    held: str
    running: int


@dataclass
class History:
    commands: list[Command] = field(default_factory=list)
    # By identity. One client writes to each, and retries until it is answered, so the order is known.
    epochs: dict[str, list[Epoch]] = field(default_factory=dict)
    # The files of the stores that dreams read and no client writes to.
    fixed_stores: dict[str, dict[str, str]] = field(default_factory=dict)
    # Every store that a client made.
    client_stores: set[str] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)
    # As (process, status), for each end that no fault asked for.
    exits: list[tuple[str, int]] = field(default_factory=list)
    # Dreams that a worker still held when it left on SIGTERM.
    abandoned: list[str] = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)


@dataclass
class Aftermath:
    # By topic, in each partition's order, repeats included.
    messages: dict[str, list[dict]]
    dead_letters: int
    # The write side: {id: {dream, version, store_id, mount_revision}}.
    dreams: dict[str, dict]
    listed: dict[str, dict]
    read_model: dict[str, str]
    rebuilt_read_model: dict[str, str]
    stores: dict[str, dict[str, str]]
    mounts: dict[str, str]
    reports: dict[str, dict]
    # See audit.sql.
    dream_writes: list[dict]
    touched_stores: list[str]
    # Every service's lines, each with its `process`.
    logs: list[dict]
