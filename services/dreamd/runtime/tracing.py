"""W3C trace context, passed from a command to its events and logs."""

import re

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}")


def valid_traceparent(value: object) -> str | None:
    """The standard says to ignore a malformed one."""
    return value if isinstance(value, str) and _TRACEPARENT.fullmatch(value) else None
