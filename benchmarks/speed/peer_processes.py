"""Starts other job engines, in an environment of their own, on the benchmark's Postgres."""

import asyncio
import json
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

_SCRIPTS = Path(__file__).parent / "peers"


@dataclass(frozen=True)
class Engine:
    name: str
    script: str
    # Counts the jobs whose success is recorded.
    done_query: str
    arguments: tuple[str, ...] = ()


def dbos(poll_seconds: float) -> Engine:
    query = "SELECT count(*) FROM dbos.workflow_status WHERE status = 'SUCCESS'"
    return Engine("DBOS", "run_dbos.py", query, (str(poll_seconds),))


PROCRASTINATE = Engine(
    "Procrastinate",
    "run_procrastinate.py",
    "SELECT count(*) FROM procrastinate_jobs WHERE status = 'succeeded'",
)
PGQUEUER = Engine(
    "PgQueuer", "run_pgqueuer.py", "SELECT count(*) FROM pgqueuer_log WHERE status = 'successful'"
)


def _python() -> Path:
    folder, requirements = (
        platformdirs.user_cache_path("dreamd") / "bench-peers",
        _SCRIPTS / "requirements.txt",
    )
    installed, python = folder / "installed.txt", folder / "bin" / "python"
    if not installed.exists() or installed.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
        installed.write_text(requirements.read_text())
    return python


@dataclass(frozen=True)
class Peer:
    process: asyncio.subprocess.Process

    async def order(self, action: str, number: int = 1) -> Any:
        assert self.process.stdin
        self.process.stdin.write(f"{action} {number}\n".encode())
        return await self.answer()

    async def answer(self) -> Any:
        assert self.process.stdout
        return json.loads(await asyncio.wait_for(self.process.stdout.readline(), 300))


@asynccontextmanager
async def running_peer(engine: Engine, database_url: str) -> AsyncIterator[Peer]:
    process = await asyncio.create_subprocess_exec(
        await asyncio.to_thread(_python),
        _SCRIPTS / engine.script,
        database_url,
        *engine.arguments,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    try:
        peer = Peer(process)
        await peer.answer()
        yield peer
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
