"""Runs one case through the consolidation that the worker runs, with no Kafka or Postgres."""

from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.quality.case import Case
from dreamd.consolidation.host import Host
from dreamd.consolidation.lineage import Lineage
from dreamd.consolidation.material import Conversation, Material, Message
from dreamd.consolidation.outcome import Outcome, conclude
from dreamd.consolidation.secrets import mask
from dreamd.worker.consolidator import Consolidator


async def dream(consolidator: Consolidator, case: Case, tier: str, host: Host) -> Outcome:
    material = material_of(case, tier)
    plan = await consolidator.plan(material, host)
    return conclude(plan, material.files, material.lineage)


def material_of(case: Case, tier: str) -> Material:
    """What the worker would load if the case's sessions had just been imported, in order."""
    now = datetime.now(UTC)
    conversations = [
        Conversation(
            id=f"sess_{number}",
            messages=[
                Message(index, turn.role, _masked(turn.content), turn.created_at)
                for index, turn in enumerate(session.messages)
            ],
            created_at=session.created_at,
            imported_at=now + timedelta(milliseconds=number),
            project_folder=session.metadata.get("cwd"),
        )
        for number, session in enumerate(case.sessions)
    ]
    return Material(case.store, Lineage(), conversations, tier=tier, instructions=case.instructions)


def _masked(content: Any) -> Any:
    match content:
        case str():
            return mask(content)
        case list():
            return [_masked(item) for item in content]
        case dict():
            return {key: _masked(value) for key, value in content.items()}
    return content
