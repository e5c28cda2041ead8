"""Taking TCP ports, for ourselves or on a child's behalf."""

import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from dreamd.embedded.errors import EmbeddedError

LOOPBACK = "127.0.0.1"


def listening_socket(host: str, port: int, purpose: str) -> socket.socket:
    return _bound_socket(host, port, purpose, listen=True)


@contextmanager
def reserved_port(port: int, purpose: str) -> Iterator[int]:
    """Yield `port`, or a free one for 0, for a child to listen on."""
    with _bound_socket(LOOPBACK, port, purpose, listen=False) as sock:
        port = sock.getsockname()[1]
        # Linux lets the child bind beside a socket that does not listen, and meanwhile gives the
        # number to no outgoing connection. Other systems need it released first.
        if sys.platform != "linux":
            sock.close()
        yield port


def _bound_socket(host: str, port: int, purpose: str, *, listen: bool) -> socket.socket:
    # asyncio turns Nagle's algorithm off only on sockets that name their protocol.
    sock = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        sock.bind((host, port))
        if listen:
            sock.listen(2048)
    except OSError as error:
        sock.close()
        if error.errno == errno.EADDRINUSE:
            raise EmbeddedError(f"port {port}, wanted for {purpose}, is already in use") from None
        raise EmbeddedError(f"cannot listen on {host}:{port} for {purpose}: {error.strerror}") from None
    return sock
