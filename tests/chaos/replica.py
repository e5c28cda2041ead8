"""One service's process, started again whenever it ends, as an orchestrator would."""

import asyncio
import itertools
import os
import signal
import sys
from pathlib import Path

from dreamd.embedded.children import running_child
from dreamd.embedded.ports import LOOPBACK
from dreamd.models.settings import LocalModelSettings

_ROOT = Path(__file__).parents[2]
_MODEL_SETTINGS = {f"DREAMD_{name.upper()}" for name in LocalModelSettings.model_fields}


def environment(settings):
    """For a service's process. The caller's own servers and LLM stay out of it."""
    inherited = {k: v for k, v in os.environ.items() if k in _MODEL_SETTINGS or "DREAMD_" not in k.upper()}
    path = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
    return inherited | {f"DREAMD_{k.upper()}": str(v) for k, v in settings.items()} | {"PYTHONPATH": path}


class Replica:
    def __init__(self, service, number, port, folder, history):
        self.service, self.url = service, f"http://{LOOPBACK}:{port}"
        # Of the present process: "worker-2.3" is the third life of the second worker.
        self.name = self.log = self._process = None
        self._number, self._port, self._folder, self._history = number, port, folder, history
        self._expected_status = None

    async def keep_running(self, settings, without):
        for life in itertools.count(1):
            name = f"{self.service}-{self._number}.{life}"
            arguments = ["dreamd", "serve", self.service]
            if self.service == "worker":
                arguments = ["tests.chaos.launcher", name, *filter(None, [without])]
            log, options = self._folder / f"{name}.log", {"env": self._environment(name, settings)}
            command = [sys.executable, "-m", *arguments]
            async with running_child(name, command, log, cwd=self._folder, **options) as child:
                self.name, self.log, self._process, self._expected_status = name, log, child.process, None
                await child.ended()
            if child.process.returncode != self._expected_status:
                self._history.exits.append((name, child.process.returncode))
                await asyncio.sleep(0.5)

    def _environment(self, name, settings):
        url = f"{settings['database_url']}?sslmode=disable&chaos.process={name}"
        return environment(settings | {"database_url": url, "port": self._port, "model_threads": 1})

    def send(self, number):
        self._expected_status = {signal.SIGKILL: -signal.SIGKILL, signal.SIGTERM: 0}.get(number)
        self._process.send_signal(number)
