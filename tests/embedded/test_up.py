import os
import signal
import socket
import stat
from uuid import uuid4

import pytest
from aiokafka import AIOKafkaConsumer

from tests.embedded.processes import (
    FREE_PORTS,
    alive,
    api,
    complaint,
    completed_dream,
    read_connection,
    run,
    started,
)
from tests.harness.waiting import eventually

READY = "dreamd is ready"


async def test_data_survives_kill_9_and_ctrl_c_leaves_nothing(tmp_path):
    data = tmp_path / "my data"
    with started(tmp_path / "first.log", "up", "--data", data, *FREE_PORTS) as first:
        await first.says(READY)
        before = read_connection(data)
        assert set(before) == {"url", "api_key", "kafka", "database_url"}
        assert stat.S_IMODE((data / "connection.json").stat().st_mode) == 0o600
        assert before["api_key"] not in first.output
        with api(before["url"], before["api_key"]) as http:
            dream = await completed_dream(http)
        assert "is in use" in complaint(run("up", "--data", data, *FREE_PORTS))
        assert read_connection(data) == before
        assert "default" in run("keys", "list", data_dir=data).stdout

        assert first.child("java") and first.child("postgres")
        children = first.descendants()
        first.process.kill()
        await eventually(lambda: not alive(children))

    assert (data / "connection.json").exists()
    assert "no dreamd runs" in complaint(run("keys", "list", "--data", data), 5)

    ports = "--port", before["url"].rpartition(":")[2], "--kafka-port", before["kafka"].rpartition(":")[2]
    with started(tmp_path / "second.log", "up", "--data", data, *ports) as second:
        await second.says(READY)
        assert read_connection(data)["api_key"] == before["api_key"]
        with api(before["url"], before["api_key"]) as http:
            assert http.get(f"/dreams/{dream['id']}").json() == dream
            await completed_dream(http)
        async with AIOKafkaConsumer(
            "dreamd.events", bootstrap_servers=before["kafka"], auto_offset_reset="earliest"
        ) as consumer:
            await eventually(consumer.getone, lambda record: record.key == dream["id"].encode())

        children = second.descendants()
        os.killpg(second.process.pid, signal.SIGINT)
        assert await second.status() == 0
        assert not alive(children)
        assert not (data / "connection.json").exists()
        assert "Traceback" not in second.output


async def test_sigterm_during_start_up_leaves_nothing(tmp_path):
    with started(tmp_path / "up.log", "up", "--data", tmp_path / "data", *FREE_PORTS) as up:
        await eventually(lambda: up.child("java"))
        children = up.descendants()
        up.process.terminate()
        assert await up.status() == 128 + signal.SIGTERM
        await eventually(lambda: not alive(children))
        assert not (tmp_path / "data/connection.json").exists()
        assert "Traceback" not in up.output


async def test_with_your_own_kafka_it_starts_none_and_reports_a_dead_postgres(tmp_path, kafka):
    own = {"kafka_bootstrap_servers": kafka, "topic_prefix": uuid4().hex}
    with started(tmp_path / "up.log", "up", "--data", tmp_path / "data", *FREE_PORTS, **own) as up:
        await up.says(READY)
        assert read_connection(tmp_path / "data")["kafka"] == kafka
        assert not up.child("java")
        children = up.descendants()
        up.child("postgres").kill()
        assert await up.status() == 1
        assert up.output.splitlines()[-1].startswith("dreamd: Postgres was killed by signal 9; its log is ")
        await eventually(lambda: not alive(children))


@pytest.mark.parametrize(("taken", "free"), [("--port", "--kafka-port"), ("--kafka-port", "--port")])
def test_a_taken_port_gets_one_line(tmp_path, taken, free):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        line = complaint(run("up", "--data", tmp_path, taken, port, free, 0))
    assert f"port {port}" in line
    assert "already in use" in line
