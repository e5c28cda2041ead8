"""A broker with one listener for each way of securing it. Users who sign in by SASL need ACLs."""

from contextlib import ExitStack, asynccontextmanager
from types import SimpleNamespace

from dreamd.embedded.kafka import running_kafka
from dreamd.embedded.ports import reserved_port

USER, PASSWORD = "dreamd", "correct-horse"
_PROTOCOLS = {"tls": "SSL", "mutual": "SSL", "sasl": "SASL_SSL", "clear": "SASL_PLAINTEXT"}
_USERS = " ".join(f'user_{name}="{PASSWORD}"' for name in (USER, "sender", "subscriber"))
_PLAIN = f"org.apache.kafka.common.security.plain.PlainLoginModule required {_USERS};"
_SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required;"


@asynccontextmanager
async def secured_kafka(folder, certificates):
    """Yields each listener's `host:port`, by name."""
    keystore = folder / "keystore.pem"
    keystore.write_text(certificates.server.key.read_text() + certificates.server.cert.read_text())
    with ExitStack() as exits:
        at = {name: f"127.0.0.1:{exits.enter_context(reserved_port(0, name))}" for name in _PROTOCOLS}
        listeners = ",".join(f"{name.upper()}://{address}" for name, address in at.items())
        config = {
            "listeners": listeners,
            "advertised.listeners": listeners,
            "listener.security.protocol.map": ",".join(f"{k.upper()}:{v}" for k, v in _PROTOCOLS.items()),
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS;User:CN=client",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": certificates.authority.cert,
            "listener.name.mutual.ssl.client.auth": "required",
            "listener.name.sasl.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
            "listener.name.sasl.plain.sasl.jaas.config": _PLAIN,
            "listener.name.sasl.scram-sha-256.sasl.jaas.config": _SCRAM,
            "listener.name.sasl.scram-sha-512.sasl.jaas.config": _SCRAM,
            "listener.name.clear.sasl.enabled.mechanisms": "SCRAM-SHA-256",
            "listener.name.clear.scram-sha-256.sasl.jaas.config": _SCRAM,
        }
        users = [f"--add-scram=SCRAM-SHA-{bits}=[name={USER},password={PASSWORD}]" for bits in (256, 512)]
        async with running_kafka(folder / "kafka", config=config, format_options=users) as kafka:
            yield SimpleNamespace(plain=kafka.bootstrap_servers, **at)
