"""Checks what is on the wire against the committed files in schemas/."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

SCHEMAS = Path(__file__).parents[2] / "schemas"


def check_message(event):
    _message_validator(event["type"]).validate(event)


def check_reply(method, path, status, body):
    template = next((name for name, pattern in _routes(method.lower()) if pattern.fullmatch(path)), None)
    if template is None:
        assert status >= 400, f"{method} {path} answered {status} but is not in openapi.json"
    else:
        _reply_validator(template, method.lower(), str(status)).validate(body)


@cache
def _message_validator(message_type):
    return Draft202012Validator(json.loads((SCHEMAS / "json" / f"{message_type}.json").read_bytes()))


@cache
def _openapi():
    return json.loads((SCHEMAS / "openapi.json").read_bytes())


@cache
def _routes(method):
    # Only a memory's path may hold slashes.
    return [
        (name, re.compile(re.sub(r"\{\w+\}", "[^/]+", name.replace("{path}", ".+"))))
        for name, operations in _openapi()["paths"].items()
        if method in operations
    ]


@cache
def _reply_validator(template, method, status):
    replies = _openapi()["paths"][template][method]["responses"]
    reply = replies.get(status) or replies.get(f"{status[0]}XX") or replies.get("default")
    assert reply, f"openapi.json lists no {status} for {method} {template}"
    schema = reply["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": _openapi()["components"]})
