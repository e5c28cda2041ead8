"""A memory's size over time, as points in per cent of the plot's width and height."""

from collections.abc import Sequence
from typing import NamedTuple

from dreamd.postgres.overviews import Version


class Point(NamedTuple):
    x: float
    y: float
    version: Version


def points(versions: Sequence[Version]) -> list[Point]:
    """From the oldest version to the newest, and from zero bytes (at the foot) to the largest."""
    if len(versions) < 2:
        return []
    start = versions[0].updated_at
    seconds = (versions[-1].updated_at - start).total_seconds() or 1
    largest = max(version.total_size for version in versions) or 1
    return [
        Point(
            round(100 * (version.updated_at - start).total_seconds() / seconds, 2),
            round(100 - 100 * version.total_size / largest, 2),
            version,
        )
        for version in versions
    ]
