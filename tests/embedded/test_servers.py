import asyncio
import os
import shutil
import signal
import stat
import subprocess
from dataclasses import replace

import asyncpg
import pytest

from dreamd.embedded.errors import EmbeddedError
from dreamd.embedded.jars import cached_jars, pinned_jars
from dreamd.embedded.postgres import running_postgres
from tests.harness.servers import run_sql


async def test_postgres_restarts_after_kill_9_though_a_stranger_has_its_pid(tmp_path):
    tmp_path.chmod(0o700)
    folder = tmp_path / "postgres"
    async with running_postgres(folder) as first:
        await run_sql(first.url, "CREATE TABLE kept AS SELECT 7 AS n")
        os.kill(first.pid, signal.SIGKILL)

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stranger:
        pid_file = folder / "cluster/data/postmaster.pid"
        pid_file.write_text(pid_file.read_text().replace(str(first.pid), str(stranger.pid), 1))
        async with running_postgres(folder, first.port, {"work_mem": "5MB"}) as second:
            query = "SELECT n, current_setting('fsync'), current_setting('work_mem') FROM kept"
            assert [tuple(row) for row in await run_sql(first.url, query)] == [(7, "on", "5MB")]
            with pytest.raises(asyncpg.InvalidPasswordError):
                await asyncpg.connect(second.url, password="wrong")
        assert stranger.poll() is None
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


async def test_a_server_that_cannot_start_names_its_log(tmp_path):
    with pytest.raises(EmbeddedError, match=r"Postgres exited with status 1; its log is .*postgres\.log"):
        async with running_postgres(tmp_path, config={"no_such_setting": "1"}):
            pass
    assert "no_such_setting" in (tmp_path / "postgres.log").read_text()


@pytest.fixture
def own_cache_and_no_maven(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not shutil.which("mvn")


@pytest.fixture
def small_jar():
    return next(jar for jar in pinned_jars() if jar.artifact == "kafka-tools-api")


async def test_first_starts_share_one_download_and_a_damaged_jar_is_replaced(
    own_cache_and_no_maven, small_jar, capsys
):
    [path], again = await asyncio.gather(cached_jars([small_jar]), cached_jars([small_jar]))
    assert again == [path]
    assert capsys.readouterr().err.count("Downloading") == 1
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    await cached_jars([small_jar])
    assert path.read_bytes() == whole


async def test_a_download_with_another_checksum_is_not_kept(own_cache_and_no_maven, small_jar, tmp_path):
    with pytest.raises(EmbeddedError, match="pinned SHA-256"):
        await cached_jars([replace(small_jar, sha256="0" * 64)])
    assert not list(tmp_path.rglob("*.jar"))
