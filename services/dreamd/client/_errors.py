"""What the clients raise."""

from dreamd.contracts.errors import Refusal


class DreamdError(Exception):
    """A call did not succeed."""


class RefusedError(DreamdError):
    """The service refused the request or rejected the command. Nothing changed."""

    def __init__(self, refusal: Refusal, request_id: str | None = None) -> None:
        super().__init__(refusal, request_id)
        self.type: str = refusal.type
        self.code = refusal.code
        self.message = refusal.message
        self.param = refusal.param
        self.successor_id = refusal.successor_id
        self.request_id = request_id

    def __str__(self) -> str:
        return f"{self.message} ({self.code or self.type})"


class UnavailableError(DreamdError):
    """No usable answer came in time. The request may or may not have taken effect."""
