---
id: dev-en-history-1
language: en
kind: history
domain: coding
difficulty: medium
store:
  worklog.md: |
    # Work log

    ## 2026-01-12
    - Rotated the TLS certificates.
    - Set the worker pool to 8 threads.

    ## 2026-04-13
    - Rotated the TLS certificates.
  runtime.md: |
    # Runtime
    - The worker pool has 8 threads.
    - The scheduler has 2 threads.
sessions:
  - created_at: '2026-05-02T10:00:00+00:00'
    metadata:
      cwd: /opt/ferrule
    messages:
      - user: fyi worker pool has 24 threads now
      - assistant: Thanks, I'll size the connection pool to match.
expect:
  untouched:
    - worklog.md
  kept:
    - [scheduler, 2 threads]
  learned:
    - [pool, '24']
  retired:
    - pool has 8 threads
  max_new_lines: 2
reference:
  runtime.md:
    - old: |
        - The worker pool has 8 threads.
      new: |
        - The worker pool has 24 threads.
