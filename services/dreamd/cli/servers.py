"""Which Kafka and Postgres an operator's command works on."""

from pathlib import Path
from typing import Literal

from dreamd.cli.data_folder import data_folder, live_connection
from dreamd.cli.environment import read_settings
from dreamd.cli.failures import CommandError, Exit
from dreamd.runtime.logs import configure_logging
from dreamd.runtime.settings import Settings


def settings_with(data: Path | None, *needed: Literal["database_url", "kafka_bootstrap_servers"]) -> Settings:
    """A server that the environment does not name is that of the `dreamd up` on the data folder."""
    settings = read_settings()
    configure_logging("error")
    if not (missing := [name for name in needed if not getattr(settings, name)]):
        return settings
    folder = data_folder(data)
    if not (connection := live_connection(folder)):
        variables = " and ".join(f"DREAMD_{name.upper()}" for name in missing)
        raise CommandError(
            f"no dreamd runs on {folder}; start `dreamd up`, or set {variables}", Exit.UNAVAILABLE
        )
    embedded = {"database_url": connection.database_url, "kafka_bootstrap_servers": connection.kafka}
    update: dict[str, str] = {name: embedded[name] for name in missing}
    if "kafka_bootstrap_servers" in missing:
        update["kafka_security_protocol"] = "PLAINTEXT"
    return settings.model_copy(update=update)
