"""Refusals, the same over HTTP and Kafka."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from dreamd.contracts.fields import Outgoing, absent_if_none, scrub

ErrorType = Literal[
    "invalid_request_error",
    "authentication_error",
    "permission_error",
    "not_found_error",
    "conflict_error",
    "rate_limit_error",
    "api_error",
]

HTTP_STATUS: Mapping[ErrorType, int] = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "conflict_error": 409,
    "rate_limit_error": 429,
    "api_error": 500,
}
_NO_OBJECT = ("Field required", "Input should be a valid dictionary")


class Refusal(Outgoing):
    """Why a request had no effect."""

    type: ErrorType
    message: str
    code: str | None = absent_if_none(default=None)
    param: str | None = absent_if_none(default=None)
    successor_id: str | None = absent_if_none(default=None)


class ErrorReply(Outgoing):
    type: Literal["error"] = "error"
    request_id: str
    error: Refusal


class Refused(Exception):
    """Carries a refusal out of a transaction, which it rolls back."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


def invalid(code: str, message: str, param: str | None = None) -> Refusal:
    return Refusal(type="invalid_request_error", code=code, message=message, param=param)


def conflict(code: str, message: str, successor_id: str | None = None) -> Refusal:
    return Refusal(type="conflict_error", code=code, message=message, successor_id=successor_id)


def not_found(thing: str) -> Refusal:
    message = f"There is no such {thing.replace('_', ' ')} in this workspace."
    return Refusal(type="not_found_error", code=f"{thing}_not_found", message=message)


def invalid_field(location: Sequence[Any], problem: str) -> Refusal:
    """Describe a validation error. Both parts may quote the caller, so they are bounded."""
    match location:
        case ():
            if problem.startswith(_NO_OBJECT):
                return invalid("invalid_request_body", "The request must be a JSON object.")
        case ("inputs", index, _, *field):
            # pydantic names the input's type there, which is no step of the caller's JSON.
            location = ("inputs", index, *field)
    param = scrub(".".join(map(str, location)))[:200]
    problem = scrub(problem.removeprefix("Value error, "))[:300]
    return invalid("invalid_request", f"{param or 'The request'}: {problem}", param or None)


INVALID_DREAM_ID = invalid("invalid_dream_id", "A dream's id is drm_ and 32 lowercase hex digits.")
UNEXPECTED_BODY = invalid("invalid_request_body", "This request takes no body.")
