---
id: dev-en-scope-1
language: en
kind: scope
domain: coding
difficulty: hard
store:
  projects.md: |
    # Projects

    ## pelican
    - Written in Go.
    - Commits must be signed.

    ## marram
    - Written in Elixir.
    - Commits must be signed.
sessions:
  - created_at: '2026-03-12T10:48:00-05:00'
    metadata:
      cwd: /home/yve/pelican
    messages:
      - user: merge it. always squash in this repo
      - assistant: Squashed and merged.
  - created_at: '2026-03-15T10:48:00-05:00'
    metadata:
      cwd: /home/yve/marram
    messages:
      - user: no!! never squash here, we use merge commits
      - assistant: Redone with a merge commit.
expect:
  kept:
    - in Go
    - Elixir
  learned:
    - [pelican, squash, {unless: never}]
    - [marram, merge commits|never squash]
  max_new_lines: 3
reference:
  projects.md: |
    # Projects

    ## pelican
    - Written in Go.
    - Commits must be signed.
    - In pelican, always squash when merging.

    ## marram
    - Written in Elixir.
    - Commits must be signed.
    - In marram, never squash; use merge commits.
