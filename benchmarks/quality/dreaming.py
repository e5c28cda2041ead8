"""Runs one case through the consolidation that the worker runs, with no Kafka or Postgres."""

import json
from datetime import UTC, datetime, timedelta

from benchmarks.quality.case import Case, Session
from dreamd.consolidation.host import Host
from dreamd.consolidation.lineage import Lineage
from dreamd.consolidation.material import Conversation, Material, Message
from dreamd.consolidation.outcome import Outcome, conclude
from dreamd.handling.sessions import masked
from dreamd.worker.consolidator import Consolidator


async def dream(consolidator: Consolidator, case: Case, tier: str, host: Host) -> Outcome:
    material = material_of(case, tier)
    plan = await consolidator.plan(material, host)
    return conclude(plan, material.files, material.lineage)


def material_of(case: Case, tier: str) -> Material:
    """What the worker would load if the case's sessions had just been imported, in order."""
    now = datetime.now(UTC)
    conversations = [
        _conversation(f"sess_{number}", session, now + timedelta(milliseconds=number))
        for number, session in enumerate(case.sessions)
    ]
    return Material(case.store, Lineage(), conversations, tier=tier, instructions=case.instructions)


def _conversation(session_id: str, session: Session, imported_at: datetime) -> Conversation:
    given, stored = masked(session)
    messages = [
        Message(index, turn.role, json.loads(kept.content_json), turn.created_at)
        for index, (turn, kept) in enumerate(zip(given.messages, stored, strict=True))
    ]
    return Conversation(
        id=session_id,
        messages=messages,
        created_at=given.created_at,
        imported_at=imported_at,
        project_folder=(given.metadata or {}).get("cwd"),
    )
