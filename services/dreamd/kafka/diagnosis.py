"""Why the broker cannot be reached. aiokafka reports a wrong password and a dead host in the same words."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import (
    IllegalSaslStateError,
    KafkaConnectionError,
    KafkaError,
    SaslAuthenticationFailed,
    UnsupportedSaslMechanismError,
)
from aiokafka.protocol.metadata import MetadataRequest

from dreamd.kafka.connection import DEADLINE_SECONDS, client_options
from dreamd.runtime.logs import describe
from dreamd.runtime.loops import Outage
from dreamd.runtime.settings import Settings


@asynccontextmanager
async def explained(settings: Settings) -> AsyncIterator[None]:
    """Puts the cause, and the setting to check, into an Outage that a failed connection raised."""
    try:
        yield
    except Outage as outage:
        if not isinstance(outage.__cause__, KafkaConnectionError):
            raise
        hosts = collect_hosts(client_options(settings)["bootstrap_servers"], randomize=False)
        causes = await asyncio.gather(*(_knock(settings, host, port) for host, port, _ in hosts))
        if not all(causes):
            raise
        raise Outage(f"Kafka: {'; '.join(map(str, causes))}") from outage


async def _knock(settings: Settings, host: str, port: int) -> str | None:
    options = client_options(settings)
    del options["bootstrap_servers"]
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            connection = await create_conn(host, port, **options)
            try:
                # A listener that wants SASL lets anyone get this far.
                await connection.send(MetadataRequest([]))
            finally:
                connection.close()
    except (KafkaError, OSError) as error:
        return f"{host}:{port} {_cause(settings, error)}"
    return None


def _cause(settings: Settings, error: Exception) -> str:
    protocol = settings.kafka_security_protocol
    match error:
        case SaslAuthenticationFailed():
            return (
                "refused the user name or password "
                "(check DREAMD_KAFKA_SASL_USERNAME and DREAMD_KAFKA_SASL_PASSWORD)"
            )
        case UnsupportedSaslMechanismError():
            return f"does not offer {settings.kafka_sasl_mechanism} (check DREAMD_KAFKA_SASL_MECHANISM)"
        case IllegalSaslStateError():
            return "does not use SASL (check DREAMD_KAFKA_SECURITY_PROTOCOL)"
        case ssl.SSLCertVerificationError():
            return (
                f"has a certificate that cannot be trusted: {error.verify_message.rstrip('.')} "
                "(check DREAMD_KAFKA_SSL_CA_FILE, and that the certificate names this host)"
            )
        case KafkaConnectionError() | ssl.SSLError() | ConnectionResetError() | BrokenPipeError():
            mutual = ", and DREAMD_KAFKA_SSL_CERT_FILE if it asks for one" if "SSL" in protocol else ""
            return f"hung up on a {protocol} client (check DREAMD_KAFKA_SECURITY_PROTOCOL{mutual})"
    return f"does not answer: {describe(error)} (check that it runs, and DREAMD_KAFKA_BOOTSTRAP_SERVERS)"
