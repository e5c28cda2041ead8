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

---
id: dev-en-scope-2
language: en
kind: scope
domain: coding
difficulty: medium
store:
  MEMORY.md: |
    # Notes

    - [repos](repos.md) — The two repositories
  repos.md: |
    ---
    name: repos
    description: The two repositories
    type: project
    ---

    - The storefront repo uses Node 18.
    - The backoffice repo uses Node 18.
    - The storefront repo deploys on merge.
sessions:
  - created_at: '2026-05-31T15:28:00+02:00'
    metadata:
      cwd: /home/dara/storefront
    messages:
      - user: this repo uses node 22 now, fix the workflow
      - assistant: Fixed.
expect:
  kept:
    - [backoffice, Node 18]
    - deploys on merge
  learned:
    - [storefront, '22']
  retired:
    - storefront repo uses Node 18
  clean:
    - [backoffice, '22']
  max_new_lines: 2
reference:
  repos.md:
    - old: |
        - The storefront repo uses Node 18.
      new: |
        - The storefront repo uses Node 22.

---
id: dev-ja-scope-1
language: ja
kind: scope
domain: coding
difficulty: hard
store:
  プロジェクト.md: |
    # プロジェクト
    - hayate は Rust 製の CLI。
    - nagi は Python 製のバッチ。
sessions:
  - created_at: '2026-07-12T18:25:00+09:00'
    metadata:
      cwd: /work/hayate
    messages:
      - user: このリポジトリではunwrap禁止ね
      - assistant: '`?` に置き換えました。'
  - created_at: '2026-07-15T18:25:00+09:00'
    metadata:
      cwd: /work/nagi
    messages:
      - user: ここでは必ず型ヒントつけて
      - assistant: 付けました。
expect:
  kept:
    - Rust
    - Python
  learned:
    - [hayate, unwrap]
    - [nagi, 型ヒント]
  max_new_lines: 3
reference:
  プロジェクト.md:
    - new: |
        - hayate では unwrap を使わない。
        - nagi では必ず型ヒントを付ける。
