"""Adding up tokens."""

from collections.abc import Iterable, Sequence

from dreamd.contracts.usage import ModelUsage, Usage


def _sums(shares: Sequence[Usage]) -> dict[str, int]:
    return {count: sum(getattr(share, count) for share in shares) for count in Usage.model_fields}


def by_model(spent: Iterable[ModelUsage]) -> tuple[ModelUsage, ...]:
    """One total for each model."""
    shares: dict[tuple[str, str, bool], list[ModelUsage]] = {}
    for share in spent:
        shares.setdefault((share.provider, share.model, share.local), []).append(share)
    return tuple(same[0].model_copy(update=_sums(same)) for same in shares.values())


def total(usage_by_model: Sequence[ModelUsage]) -> Usage:
    """A dream's `usage`: what its LLMs counted or, if it used none, what the local models read."""
    if not usage_by_model:
        return Usage()
    return Usage(**_sums([share for share in usage_by_model if not share.local] or usage_by_model))
