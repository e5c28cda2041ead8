"""Wires the models and the proposers."""

import asyncio

import structlog

from dreamd.consolidation.engine import Consolidator
from dreamd.consolidation.learning.proposer import Learner
from dreamd.consolidation.merging.proposer import Merger
from dreamd.models.local import load_local_models

__all__ = ["Consolidator", "load_consolidator"]

log = structlog.get_logger()


async def load_consolidator() -> Consolidator:
    """Downloads the local models on first use. Raises ModelUnavailable, with a message for the operator."""
    models = await asyncio.to_thread(load_local_models)
    log.info("No LLM is configured, so every tier runs on the local models", models=models.identity)
    return Consolidator(models, local=[Learner(models), Merger(models)])
