"""One PostgreSQL server on loopback TCP, behind a password."""

import secrets
import shutil
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import asyncpg

from dreamd.embedded.children import Child, running_child
from dreamd.embedded.errors import EmbeddedError
from dreamd.embedded.folders import locked_folder, rename_durably, write_private
from dreamd.embedded.ports import LOOPBACK, reserved_port
from dreamd.embedded.postgres_account import account_options, doorway, hand_over, programs

_USER = "dreamd"
_SERVER = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": "200",
    "fsync": "on",
    "jit": "off",
    "timezone": "UTC",
    "log_timezone": "UTC",
    # An error's detail line can quote a row, and rows hold memory text.
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


@dataclass(frozen=True)
class Postgres:
    port: int
    url: str = field(repr=False)
    child: Child

    @property
    def pid(self) -> int:
        return self.child.process.pid


@asynccontextmanager
async def running_postgres(
    folder: Path, port: int = 0, config: Mapping[str, str] | None = None
) -> AsyncIterator[Postgres]:
    """Run a server that keeps its data in `folder`. It accepts queries on entry.

    `config` overrides server settings. The bundled build has no TLS.
    """
    folder = folder.absolute()
    with reserved_port(port, "Postgres") as port:
        async with locked_folder(folder, patience=15) as lock:
            binaries = await programs()
            if not (folder / "cluster").exists():
                await _initialise(binaries, folder, lock)
            # The lock proves that the last server is gone, while its pid may now be a stranger's.
            (folder / "cluster/data/postmaster.pid").unlink(missing_ok=True)
            url = f"postgresql://{_USER}:{(folder / 'password').read_text()}@{LOOPBACK}:{port}/postgres"
            settings = [f"--{k}={v}" for k, v in {**_SERVER, "port": port, **(config or {})}.items()]
            with doorway(folder / "cluster") as (cluster, door):
                command = [str(binaries / "postgres"), "-D", str(cluster / "data"), *settings]
                async with _running("Postgres", command, folder, [lock, door]) as child:
                    await child.ready(lambda: _answers(url))
                    try:
                        yield Postgres(port, url, child)
                    finally:
                        await child.stop(signal.SIGINT)


def _running(
    name: str, command: Sequence[str], folder: Path, descriptors: Sequence[int]
) -> AbstractAsyncContextManager[Child]:
    # SIGQUIT makes the postmaster take its backends with it. The bare environment keeps the user's
    # PG* variables and locale from the server, and the user's secrets from another account.
    return running_child(
        name,
        command,
        folder / "postgres.log",
        abort="QUIT" if name == "Postgres" else "KILL",
        cwd="/",
        env={"LC_ALL": "C", "TZ": "UTC"},
        pass_fds=descriptors,
        **account_options(),
    )


async def _initialise(binaries: Path, folder: Path, lock: int) -> None:
    """Build beside `cluster` and rename, so that an interrupted first start leaves nothing half made."""
    draft = folder / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    password = secrets.token_hex(24)
    write_private(folder / "password", password)
    write_private(draft / "password", password)
    hand_over(draft / "password")
    hand_over(draft)
    with doorway(draft) as (cluster, door):
        command = [str(binaries / "initdb"), f"--pgdata={cluster / 'data'}", f"--username={_USER}"]
        command += [f"--pwfile={cluster / 'password'}", "--auth=scram-sha-256", "--encoding=UTF8"]
        command += ["--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        async with _running("initdb", command, folder, [lock, door]) as initdb:
            await initdb.succeeded()
    (draft / "password").unlink()
    rename_durably(draft, folder / "cluster")


async def _answers(url: str) -> bool:
    try:
        connection = await asyncpg.connect(url, ssl=False, timeout=5)
    except asyncpg.InvalidPasswordError:
        raise EmbeddedError("Postgres refuses the password in its data folder's `password` file") from None
    except (OSError, asyncpg.PostgresError):
        return False
    await connection.close()
    return True
