import asyncio
import json
import os
import sys

import pytest

from dreamd.cli.folders import flows
from dreamd.client import Client
from tests.folders.disk import fill
from tests.harness.samples import UNTIDY
from tests.harness.waiting import PATIENCE_SECONDS


class Person:
    """Has a memory folder and a folder of logs. Each method returns what `--json` prints."""

    def __init__(self, home, capsys):
        self.data, self.memory, self.logs = (
            home / "data",
            fill(home / "memory", UNTIDY),
            fill(home / "logs", {}),
        )
        self._capsys, self._processes = capsys, []
        self.program = ("-m", "dreamd")
        self.warnings = ""

    def _printed(self):
        out, self.warnings = self._capsys.readouterr()
        # The services of this process log to the same stream.
        return json.JSONDecoder().raw_decode(out, out.index("{\n"))[0]

    async def dream(self, *sessions, **options):
        await flows.dream(self.data, self.memory, flows.DreamOptions(sessions, as_json=True, **options))
        return self._printed()

    async def apply(self, result, *skip):
        await flows.apply(self.data, result["dream"]["id"], skip, as_json=True)
        return self._printed()

    def restore(self):
        flows.restore(self.data, self.memory, as_json=True)
        return self._printed()

    async def start(self, *words, **environment):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, *self.program, *words),
            env=os.environ | {"DREAMD_DATA_DIR": str(self.data)} | environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        self._processes.append(process)
        return process

    async def run(self, *words, **environment):
        """The real command's exit status, output and errors."""
        process = await self.start(*words, **environment)
        out, errors = await asyncio.wait_for(process.communicate(), 3 * PATIENCE_SECONDS)
        return process.returncode, out.decode(), errors.decode()

    def end_processes(self):
        for process in self._processes:
            if process.returncode is None:
                process.kill()


@pytest.fixture
def person(stack, workspace, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DREAMD_URL", stack.url)
    monkeypatch.setenv("DREAMD_API_KEY", workspace.key)
    person = Person(tmp_path, capsys)
    yield person
    person.end_processes()


@pytest.fixture
async def client(stack, workspace):
    async with Client(stack.url, workspace.key) as client:
        yield client
