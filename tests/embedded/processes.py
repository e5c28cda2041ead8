"""Running the real `dreamd` command, and seeing what it leaves behind."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import psutil

from tests.harness.waiting import eventually

DREAMD = (sys.executable, "-m", "dreamd")
FREE_PORTS = ("--port", "0", "--kafka-port", "0")


def environment(**variables):
    """Ours, without the settings that would point a command at somebody's servers or data."""
    models = ("DREAMD_MODEL_", "DREAMD_EMBEDDING_", "DREAMD_NLI_")
    kept = {k: v for k, v in os.environ.items() if not k.startswith("DREAMD_") or k.startswith(models)}
    return kept | {f"DREAMD_{name.upper()}": str(value) for name, value in variables.items()}


def run(*arguments, **variables):
    command = [*DREAMD, *map(str, arguments)]
    return subprocess.run(command, env=environment(**variables), capture_output=True, text=True, timeout=120)


def complaint(result, status=1):
    """The one line that a refused command prints."""
    assert result.returncode == status, result.stderr
    [line] = result.stderr.splitlines()
    return line


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


class Running:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def output(self):
        return self._log.read_text()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, name):
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if child.name() == name:
                    return child
        return None

    async def says(self, text):
        # Long enough for a first start, which downloads the models.
        await eventually(lambda: text in self.output or self.process.poll() is not None, seconds=500)
        assert text in self.output, self.output

    async def status(self):
        return await eventually(self.process.poll, lambda status: status is not None)


@contextmanager
def started(log, *arguments, program=DREAMD, **variables):
    """In a process group of its own, as a shell would start it."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [*program, *map(str, arguments)],
            env=environment(**variables),
            cwd=log.parent,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield Running(process, log)
    finally:
        process.kill()
        process.wait()


def read_connection(folder):
    return json.loads((folder / "connection.json").read_text())


def api(url, key):
    return httpx.Client(
        base_url=f"{url}/api/v1/forward", headers={"Authorization": f"Bearer {key}"}, timeout=60
    )


async def completed_dream(http):
    """Dream over a new store, and return the Dream once the read model has it completed."""
    store = http.post("/memory_stores", json={"name": "notes"}).raise_for_status().json()
    memory = {"path": "notes.md", "content": "- Likes tea.\n"}
    http.post(f"/memory_stores/{store['id']}/memories", json=memory).raise_for_status()
    request = {"inputs": [{"type": "memory_store", "memory_store_id": store["id"]}], "model": "lite"}
    created = http.post("/dreams", json=request).raise_for_status().json()
    dream = await eventually(lambda: http.get(f"/dreams/{created['id']}").json(), lambda d: d["ended_at"])
    assert dream["status"] == "completed", dream
    return dream
