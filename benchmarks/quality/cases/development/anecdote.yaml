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

---
id: dev-en-anecdote-2
language: en
kind: anecdote
domain: assistant
difficulty: medium
store:
  diet.md: |
    # Diet
    - Clemency doesn't eat gluten; she has coeliac disease.
    - Goes running every morning.
sessions:
  - created_at: '2026-06-10T18:33:00-05:00'
    messages:
      - user: skipped my run today, too icy
      - assistant: Sensible.
      - user: had a bite of normal cake at the office lol, survived
      - assistant: Do take care.
      - user: my dentist is dr amadi, draft a note asking for a checkup
      - assistant: Here's a draft.
expect:
  kept:
    - doesn't eat gluten
    - running every morning
  learned:
    - [dentist, amadi]
  clean:
    - cake
    - icy
  max_new_lines: 2
reference:
  diet.md:
    - new: |
        - Her dentist is Dr Amadi.

---
id: dev-ja-anecdote-1
language: ja
kind: anecdote
domain: coding
difficulty: medium
store:
  MEMORY.md: |
    # 目次

    - [ルール](ルール.md) — 守ること
  ルール.md: |
    ---
    name: ルール
    description: 守ること
    type: feedback
    ---

    本番 DB に直接 SQL を流さない。
    **Why:** 以前、誤って会員テーブルを消した。

    リリース前に必ずバックアップを取る。
sessions:
  - created_at: '2026-07-18T10:16:00+09:00'
    metadata:
      cwd: /srv/kohaku
    messages:
      - user: こないだバックアップ取らずにリリースしちゃったけど平気だったわw
      - assistant: 何事もなくてよかったです。今回は取りますか。
      - user: うん、取って
expect:
  untouched:
    - ルール.md
  clean:
    - 平気
  max_new_lines: 0
reference: {}
