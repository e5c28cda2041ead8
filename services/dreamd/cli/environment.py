"""Reading the services' settings, with the checks that would otherwise fail deep inside a client."""

import re
import ssl
from urllib.parse import parse_qs, urlsplit

from dreamd.cli.failures import CommandError
from dreamd.runtime.settings import Settings


def read_settings() -> Settings:
    settings = Settings()
    if settings.database_url and not _is_database_url(settings.database_url):
        raise CommandError("DREAMD_DATABASE_URL must look like postgresql://user:password@host:5432/database")
    if settings.kafka_bootstrap_servers:
        _check_kafka(settings)
    return settings


def _is_database_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        if parts.query:
            parse_qs(parts.query, strict_parsing=True)
    except ValueError:
        return False
    hosts = parts.netloc.rpartition("@")[2]
    return parts.scheme in ("postgres", "postgresql") and (not hosts or _are_addresses(hosts))


def _are_addresses(text: str) -> bool:
    found = (
        re.fullmatch(r"(?:\[[^\]]+\]|[^\s:/]*)(?::(\d{1,5}))?", part.strip()) for part in text.split(",")
    )
    return all(match and match[0] and int(match[1] or 0) <= 65535 for match in found)


def _check_kafka(settings: Settings) -> None:
    if not _are_addresses(settings.kafka_bootstrap_servers):
        raise CommandError("DREAMD_KAFKA_BOOTSTRAP_SERVERS must look like host:9092,host:9092")
    protocol = settings.kafka_security_protocol
    if "SASL" in protocol and not (settings.kafka_sasl_username and settings.kafka_sasl_password):
        raise CommandError(f"{protocol} needs DREAMD_KAFKA_SASL_USERNAME and DREAMD_KAFKA_SASL_PASSWORD")
    if "SSL" not in protocol:
        return
    variables = "DREAMD_KAFKA_SSL_CA_FILE"
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ssl_ca_file)
        variables = "DREAMD_KAFKA_SSL_CERT_FILE and DREAMD_KAFKA_SSL_KEY_FILE"
        if settings.kafka_ssl_cert_file:
            context.load_cert_chain(settings.kafka_ssl_cert_file, settings.kafka_ssl_key_file)
    except OSError as error:
        raise CommandError(f"cannot load {variables}: {error.strerror}") from None
