"""How long `dreamd up` takes, with its downloads cached."""

import signal
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.speed.installation import Servers
from benchmarks.speed.measuring import Results
from dreamd.embedded.children import running_child
from dreamd.embedded.kafka import running_kafka

ROUNDS = 3


async def _up(folder: Path) -> float:
    command = [
        sys.executable,
        "-m",
        "dreamd",
        "up",
        "--data",
        str(folder),
        "--port",
        "0",
        "--kafka-port",
        "0",
    ]
    started = time.perf_counter()

    async def is_ready() -> bool:
        return (folder / "connection.json").exists()

    async with running_child("dreamd up", command, folder.with_suffix(".log")) as child:
        await child.ready(is_ready)
        seconds = time.perf_counter() - started
        await child.stop(signal.SIGTERM)
    return seconds


async def _kafka_alone(folder: Path) -> float:
    started = time.perf_counter()
    async with running_kafka(folder):
        return time.perf_counter() - started


async def measure(servers: Servers, results: Results, scale: float) -> None:
    folders = [servers.folder / f"up-{number}" for number in range(ROUNDS)]
    for what in ("a new data folder", "again on the same folder"):
        results.add("Start", what, f"{median([await _up(folder) for folder in folders]):.1f} s")
    alone = [await _kafka_alone(folder / "kafka-alone") for folder in folders]
    results.add("Start", "Kafka alone, in a new folder", f"{median(alone):.1f} s")
