"""`dreamd up`."""

from typing import TYPE_CHECKING, Annotated

import typer

from dreamd.cli.data_folder import CONNECTION_FILE, DataOption, data_folder
from dreamd.cli.serve import DEFAULT_PORTS, Service

if TYPE_CHECKING:
    from dreamd.cli.signals import UntilStopped


def up(
    data: DataOption = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The API's port; 0 picks a free one.")
    ] = DEFAULT_PORTS[Service.api],
    kafka_port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Embedded Kafka's port; 0 picks a free one.")
    ] = 9092,
) -> None:
    """Run every service on loopback, with embedded Kafka and Postgres.

    DREAMD_KAFKA_BOOTSTRAP_SERVERS or DREAMD_DATABASE_URL names your own server in place of either.
    """
    from dreamd.cli.environment import read_settings
    from dreamd.cli.signals import run_interruptibly
    from dreamd.runtime.logs import configure_logging

    settings = read_settings()
    configure_logging(settings.log_level)
    folder = data_folder(data)

    async def run(until_stopped: "UntilStopped") -> None:
        from dreamd.cli.stack import running_stack

        typer.echo(f"Starting dreamd in {folder}")
        async with running_stack(folder, settings, port=port, kafka_port=kafka_port) as connection:
            typer.echo(
                "dreamd is ready. Ctrl-C stops it.\n"
                f"  Console  {connection.url}/console\n"
                f"  API      {connection.url}/api/v1/forward\n"
                f"  Docs     {connection.url}/docs\n"
                f"  Kafka    {connection.kafka}\n"
                f"  API key  in {folder / CONNECTION_FILE}, with the database's URL"
            )
            await until_stopped()

    run_interruptibly(run)
