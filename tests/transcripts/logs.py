"""Small logs in each agent's shape."""

import io
import json

from dreamd.transcripts.formats import read_stream
from dreamd.transcripts.transcript import Damage

NOON = "2026-03-01T12:00:00+09:00"


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def claude_row(role, content, session="s-1", **fields):
    row = {"type": role, "sessionId": session, "cwd": "/home/mei/shop", "timestamp": NOON}
    return row | {"message": {"role": role, "content": content}} | fields


def claude_log(*said, session="s-1"):
    return jsonl(*(claude_row("user", text, session) for text in said))


def codex_row(kind, **payload):
    return {"timestamp": NOON, "type": kind, "payload": payload}


def codex_message(role, *texts):
    blocks = [{"type": "input_text", "text": text} for text in texts]
    return codex_row("response_item", type="message", role=role, content=blocks)


def chatgpt_node(parent, role, *parts, **fields):
    message = {"author": {"role": role}, "content": {"content_type": "text", "parts": parts}}
    return {"parent": parent, "message": message | {"create_time": 1772334000.0} | fields}


def chatgpt_conversation(name, current, **nodes):
    mapping = {"root": {"parent": None, "message": None}, **nodes}
    return {"id": name, "title": f"About {name}", "current_node": current, "mapping": mapping}


def read(content):
    """The transcripts, and the damage."""
    damage = Damage()
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return list(read_stream(stream, damage)), damage


def spoken(transcript):
    return [(message.role, message.text) for message in transcript.messages]
