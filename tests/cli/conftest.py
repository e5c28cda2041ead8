"""Commands run in a thread of this process, against the shared stack."""

import asyncio
import io
import json
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import ClassVar

import pytest

from dreamd.cli.failures import report_failure
from dreamd.cli.main import app


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


class _OwnOutput(io.StringIO):
    """Keeps what this thread writes. The services log from another."""

    # Never freed: `print` in another thread only borrows `sys.stdout`, and would go on using freed memory.
    _all: ClassVar[list] = []

    def __init__(self, others):
        super().__init__()
        self._all.append(self)
        self._thread, self._others = threading.current_thread(), others

    def write(self, text):
        return super().write(text) if threading.current_thread() is self._thread else self._others.write(text)


def _run(arguments):
    with redirect_stdout(_OwnOutput(sys.stdout)) as out, redirect_stderr(_OwnOutput(sys.stderr)) as err:
        try:
            app(arguments, prog_name="dreamd")
        except SystemExit as request:
            status = request.code
        except Exception as error:
            status = report_failure(error)
    assert "Traceback" not in err.getvalue(), err.getvalue()
    return Ran(status, out.getvalue(), err.getvalue())


@pytest.fixture
def dreamd(stack, workspace, monkeypatch, tmp_path):
    """`await dreamd("dreams", "list")`"""
    monkeypatch.setenv("DREAMD_URL", stack.url)
    monkeypatch.setenv("DREAMD_API_KEY", workspace.key)
    monkeypatch.setenv("DREAMD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    return lambda *arguments: asyncio.to_thread(_run, list(map(str, arguments)))
