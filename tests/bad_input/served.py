"""A stack whose services are `dreamd serve` processes."""

import re
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from dreamd.embedded.children import running_child
from dreamd.embedded.ports import LOOPBACK, reserved_port
from tests.chaos.replica import environment
from tests.harness.stack import SERVICES, Stack, running_stack

MIB = 1024 * 1024


@dataclass
class Served:
    stack: Stack
    children: dict
    urls: dict

    @contextmanager
    def growing_less_than(self, service, mebibytes):
        """Bounds how far the process's resident memory rises, at its peak, inside the block."""
        if sys.platform != "linux":
            pytest.skip("reads a process's peak memory from /proc")
        process = Path(f"/proc/{self.children[service].process.pid}")

        def peak():
            return int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) // 1024

        # Brings the recorded peak down to the present size.
        (process / "clear_refs").write_text("5")
        before = peak()
        yield
        grown = peak() - before
        assert grown < mebibytes, f"{service} grew by {grown} MiB"


@asynccontextmanager
async def serving(kafka, postgres):
    async with AsyncExitStack() as exits, httpx.AsyncClient(trust_env=False) as http:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="dreamd-test-")))
        stack = await exits.enter_async_context(running_stack(kafka, postgres, None, (), kafka_partitions=1))
        served = Served(stack, {}, {})
        for name in SERVICES:
            port = exits.enter_context(reserved_port(0, name))
            settings = stack.settings.model_dump(exclude_unset=True) | {"port": port, "log_level": "debug"}
            command = [sys.executable, "-m", "dreamd", "serve", name]
            child = running_child(name, command, folder / f"{name}.log", env=environment(settings))
            served.children[name] = await exits.enter_async_context(child)
            served.urls[name] = f"http://{LOOPBACK}:{port}"

        async def is_ready(name):
            try:
                return (await http.get(f"{served.urls[name]}/readyz")).is_success
            except httpx.TransportError:
                return False

        for name, child in served.children.items():
            await child.ready(lambda name=name: is_ready(name))
        stack.url = served.urls["api"]
        yield served
