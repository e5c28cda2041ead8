"""Real processes under faults, and a check of what their clients were told. See docs/chaos.md."""
