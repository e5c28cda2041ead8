import subprocess
import sys
from importlib.metadata import version

import pytest

from dreamd.cli.environment import read_settings
from dreamd.cli.failures import CommandError
from dreamd.embedded.ports import reserved_port
from tests.embedded.processes import complaint, run


def test_version():
    assert run("--version").stdout == f"dreamd {version('dreamd')}\n"


def test_help_needs_no_heavy_library():
    probe = "import sys, dreamd.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout
    assert not {"aiokafka", "asyncpg", "fastapi", "numpy", "pydantic"} & set(loaded.split())


def test_a_bad_setting_is_named_without_its_value():
    line = complaint(run("serve", "api", lease_seconds="hunter2"))
    assert line.startswith("dreamd: DREAMD_LEASE_SECONDS: ")
    assert "hunter2" not in line


def test_serve_names_the_servers_that_it_lacks():
    assert "DREAMD_DATABASE_URL and DREAMD_KAFKA_BOOTSTRAP_SERVERS" in complaint(run("serve", "worker"))


def test_keys_does_not_wait_for_an_unreachable_database():
    with reserved_port(0, "nothing") as port:
        result = run("keys", "list", database_url=f"postgresql://me:hunter2@127.0.0.1:{port}/db")
    assert "cannot use Postgres" in complaint(result, 5)
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DREAMD_DATABASE_URL", "mysql://localhost/db"),
        ("DREAMD_DATABASE_URL", "postgresql://localhost:port/db"),
        ("DREAMD_DATABASE_URL", "postgresql://[::1/db"),
        ("DREAMD_DATABASE_URL", "postgresql://localhost/db?sslmode"),
        ("DREAMD_KAFKA_BOOTSTRAP_SERVERS", "kafka://localhost:9092"),
        ("DREAMD_KAFKA_BOOTSTRAP_SERVERS", "localhost:99999"),
    ],
)
def test_a_malformed_address_is_refused(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(CommandError, match=name):
        read_settings()


@pytest.mark.parametrize(
    "url", ["postgres://u:p%40@a:1,b:2/db", "postgresql:///db?host=/run", "postgres://[::1]:1"]
)
def test_every_form_of_database_url_is_accepted(monkeypatch, url):
    monkeypatch.setenv("DREAMD_DATABASE_URL", url)
    assert read_settings().database_url == url
