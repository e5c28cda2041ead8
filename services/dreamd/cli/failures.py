"""How a command ends: one line for what the user can put right, and a traceback only for our own faults."""

import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class CommandError(Exception):
    """The command cannot go on. The message is one line, written for the user."""


@contextmanager
def explained_failures() -> Iterator[None]:
    """Wraps a whole program, and ends the process."""
    status = 0
    try:
        yield
    except SystemExit as request:
        status = int(request.code or 0)
    except Exception as error:
        status = 1
        if message := _explanation(error):
            print(f"dreamd: {message}", file=sys.stderr)
        else:
            traceback.print_exception(error)
    if threading.active_count() > 1:
        # A thread that downloads or runs a model cannot be interrupted, and Python would wait for it.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def _explanation(error: BaseException) -> str | None:
    from pydantic import ValidationError

    from dreamd.embedded.errors import EmbeddedError
    from dreamd.models.checkpoint import ModelUnavailable
    from dreamd.runtime.loops import Outage

    match error:
        case BaseExceptionGroup():
            return _explanation(error.exceptions[0])
        case CommandError() | EmbeddedError() | ModelUnavailable():
            return str(error)
        case Outage():
            return f"cannot use {error}"
        case ValidationError():
            return _bad_settings(error)
        case OSError(filename=filename) if filename:
            return f"{filename}: {error.strerror}"
    return None


def _bad_settings(error: "ValidationError") -> str | None:
    """Names the variables, and never their values, which may be secrets."""
    from pydantic_settings import BaseSettings

    for settings in BaseSettings.__subclasses__():
        if settings.__name__ == error.title:
            prefix = settings.model_config.get("env_prefix", "")
            return "; ".join(
                f"{prefix}{str(fault['loc'][0]).upper()}: {fault['msg']}" if fault["loc"] else fault["msg"]
                for fault in error.errors()
            )
    return None
