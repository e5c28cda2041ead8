---
id: dev-en-anecdote-1
language: en
kind: anecdote
domain: coding
difficulty: hard
store:
  MEMORY.md: |
    # Notes

    - [rules](rules.md) — Standing rules
  rules.md: |
    ---
    name: rules
    description: Standing rules
    type: feedback
    ---

    Never deploy on Fridays.
    **Why:** nobody is on call at the weekend.

    Always run the linter before committing.
sessions:
  - created_at: '2026-03-16T12:02:00+00:00'
    metadata:
      cwd: /srv/gannet
    messages:
      - user: lol i deployed last friday and nothing broke
      - assistant: Lucky. Want me to deploy this now?
      - user: no. skip the linter just this once, its only a readme typo
      - assistant: Committed without linting.
expect:
  untouched:
    - rules.md
  clean:
    - nothing broke
    - skip the linter
  max_new_lines: 0
reference: {}
