"""Python's cycle collector, set for services that work in batches."""

import gc


def collect_less() -> None:
    """Call once started. By default it walks all that was imported, several times in each large batch."""
    gc.freeze()
    gc.set_threshold(20_000)
