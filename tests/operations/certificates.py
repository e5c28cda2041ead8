"""A throwaway authority and its certificates, made with the `openssl` command."""

import shutil
import subprocess
from types import SimpleNamespace

import pytest


def make_certificates(folder):
    """`server` is valid for 127.0.0.1 alone; `stranger` is an authority that signed nothing."""
    if not shutil.which("openssl"):
        pytest.skip("needs the openssl command")

    def make(name, *options):
        files = SimpleNamespace(cert=folder / f"{name}.crt", key=folder / f"{name}.key")
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
        command += ["-subj", f"/CN={name}", "-out", files.cert, "-keyout", files.key, *options]
        subprocess.run(command, check=True, capture_output=True)
        return files

    signs = ("-addext", "keyUsage=critical,keyCertSign")
    authority = make("authority", *signs)
    signed = ("-CA", authority.cert, "-CAkey", authority.key, "-addext", "basicConstraints=CA:FALSE")
    return SimpleNamespace(
        authority=authority,
        stranger=make("stranger", *signs),
        server=make("server", *signed, "-addext", "subjectAltName=IP:127.0.0.1"),
        client=make("client", *signed),
    )
