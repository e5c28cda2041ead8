"""A workspace's dreams that wait or run."""

from pydantic import Field

from dreamd.contracts.fields import Outgoing, Timestamp


class Queue(Outgoing):
    paused: bool
    pending: int
    running: int
    oldest_pending_at: Timestamp | None
    live_workers: int
    projection_lag_seconds: float = Field(
        description="The age of the oldest event that gets do not show yet."
    )
