"""A Postgres that accepts nothing but TLS. The bundled build has none, so this is the system's."""

import shutil
import signal
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from dreamd.embedded.children import running_child
from dreamd.embedded.ports import reserved_port
from dreamd.embedded.postgres_account import account_options, hand_over

PASSWORD = "correct-horse"


def _programs():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    if not (initdb := next(filter(None, found), None)):
        pytest.skip("needs a PostgreSQL server built with TLS, such as Debian's `postgresql` package")
    return Path(initdb).resolve().parent


@asynccontextmanager
async def tls_postgres(certificates):
    """Yields its port. The user is `dreamd`."""
    programs = _programs()
    # Not pytest's folder, which the account that root runs Postgres as cannot enter.
    with tempfile.TemporaryDirectory(prefix="dreamd-test-") as name, reserved_port(0, "Postgres") as port:
        folder = Path(name)
        files = {
            "password": PASSWORD,
            "hba": "hostssl all all 127.0.0.1/32 scram-sha-256\n",
            "cert": certificates.server.cert.read_text(),
            "key": certificates.server.key.read_text(),
        }
        for file, text in files.items():
            (folder / file).write_text(text)
            (folder / file).chmod(0o600)
            hand_over(folder / file)
        hand_over(folder)
        options = {"cwd": folder, "env": {"LC_ALL": "C"}, **account_options()}
        initdb = [programs / "initdb", "data", "-Udreamd", "--pwfile=password", "-EUTF8", "--no-sync"]
        subprocess.run(initdb, check=True, capture_output=True, **options)
        command = [
            programs / "postgres",
            "-Ddata",
            f"--port={port}",
            "--listen_addresses=127.0.0.1",
            "-k",
            "",
        ]
        command += [f"--hba_file={folder}/hba", "--ssl=on", "--fsync=off"]
        command += [f"--ssl_cert_file={folder}/cert", f"--ssl_key_file={folder}/key"]
        async with running_child("Postgres", command, folder / "log", abort="QUIT", **options) as child:

            async def accepts():
                return "ready to accept connections" in child.log.read_text()

            await child.ready(accepts)
            yield port
            await child.stop(signal.SIGINT)
