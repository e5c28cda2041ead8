"""`dreamd serve`."""

from contextlib import AsyncExitStack
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from dreamd.cli.failures import CommandError

if TYPE_CHECKING:
    from dreamd.cli.signals import UntilStopped


class Service(StrEnum):
    api = "api"
    commands = "commands"
    worker = "worker"
    projector = "projector"


DEFAULT_PORTS = {Service.api: 8470, Service.commands: 8471, Service.worker: 8472, Service.projector: 8473}


def serve(name: Annotated[Service, typer.Argument(case_sensitive=False, help="The service to run.")]) -> None:
    """Run one service against your own Kafka and Postgres.

    Set DREAMD_DATABASE_URL and DREAMD_KAFKA_BOOTSTRAP_SERVERS. It listens on DREAMD_HOST and DREAMD_PORT.
    """
    from importlib import import_module

    from dreamd.cli.environment import read_settings
    from dreamd.cli.signals import run_interruptibly
    from dreamd.embedded.ports import listening_socket
    from dreamd.runtime.garbage import collect_less
    from dreamd.runtime.health import Health, serving_health
    from dreamd.runtime.logs import configure_logging

    settings = read_settings()
    needed = ["database_url"] if name is Service.api else ["database_url", "kafka_bootstrap_servers"]
    if missing := [f"DREAMD_{setting.upper()}" for setting in needed if not getattr(settings, setting)]:
        raise CommandError(f"set {' and '.join(missing)}, or run `dreamd up` for embedded servers")
    configure_logging(settings.log_level)
    port = DEFAULT_PORTS[name] if settings.port is None else settings.port

    async def run(until_stopped: "UntilStopped") -> None:
        with listening_socket(settings.host, port, f"the {name} service") as sock:
            host = f"[{settings.host}]" if ":" in settings.host else settings.host
            typer.echo(f"dreamd {name} listens on http://{host}:{sock.getsockname()[1]}")
            # By name, so that a service loads none of the others' libraries.
            running = import_module(f"dreamd.{name}.service").running
            health = Health()
            async with AsyncExitStack() as exits:
                if name is Service.api:
                    await exits.enter_async_context(running(settings, health, sock))
                else:
                    await exits.enter_async_context(serving_health(health, sock))
                    await exits.enter_async_context(running(settings, health))
                collect_less()
                await until_stopped()

    run_interruptibly(run)
