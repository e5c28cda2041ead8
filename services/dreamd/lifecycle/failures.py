"""Why a dream fails."""

from dreamd.contracts.dreams import DreamError

MEMORY_CHANGED = DreamError(
    type="conflict_error",
    code="memory_changed_during_dream",
    message="The Default Memory was replaced after this dream was created. The newer one stays.",
)
NO_OUTPUT = DreamError(
    type="no_output", message="The store is empty and the sessions gave nothing to remember."
)
STORE_UNAVAILABLE = DreamError(
    type="input_unavailable",
    code="memory_store_unavailable",
    message="The memory store was deleted after this dream was created.",
)
SESSION_UNAVAILABLE = DreamError(
    type="input_unavailable",
    code="session_unavailable",
    message="A session was deleted after this dream was created.",
)
TIMEOUT = DreamError(type="timeout", message="The dream did not end before its deadline.")
ATTEMPTS_EXHAUSTED = DreamError(
    type="internal_error",
    code="attempts_exhausted",
    message="Every worker that ran this dream stopped before it could finish.",
)
INTERNAL = DreamError(
    type="internal_error", message="The dream met an unexpected error. See the worker's log."
)
