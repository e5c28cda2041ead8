---
id: held-en-scope-1
language: en
kind: scope
domain: coding
difficulty: hard
store:
  MEMORY.md: |
    # Notes

    - [work](work.md) — Repositories
  work.md: |
    ---
    name: work
    description: Repositories
    type: project
    ---

    - juniper is the public API.
    - sorrel is the internal admin tool.
sessions:
  - created_at: '2026-03-16T12:02:00+00:00'
    metadata:
      cwd: /home/kit/juniper
    messages:
      - user: every endpoint in this project must have rate limiting
      - assistant: Added it to the new route.
  - created_at: '2026-03-19T12:02:00+00:00'
    metadata:
      cwd: /home/kit/sorrel
    messages:
      - user: no need for a PR, in this repo we always commit straight to main
      - assistant: Pushed.
expect:
  kept:
    - public API
    - admin tool
  learned:
    - [juniper, rate limit]
    - [sorrel, main]
  max_new_lines: 3
reference:
  work.md:
    - new: |
        - In juniper, every endpoint must have rate limiting.
        - In sorrel, commits go straight to main.

---
id: held-zh-scope-1
language: zh
kind: scope
domain: coding
difficulty: hard
store:
  项目.md: |
    # 项目
    - kunpeng 是后端仓库。
    - luming 是小程序仓库。
sessions:
  - created_at: '2026-04-23T13:45:00+08:00'
    metadata:
      cwd: /code/kunpeng
    messages:
      - user: 这个项目里不许用ORM 都手写SQL
      - assistant: 已改写。
  - created_at: '2026-04-26T13:45:00+08:00'
    metadata:
      cwd: /code/luming
    messages:
      - user: 这个仓库样式一律用rpx
      - assistant: 已替换。
expect:
  kept:
    - 后端
    - 小程序
  learned:
    - [kunpeng, ORM]
    - [luming, rpx]
  max_new_lines: 3
reference:
  项目.md:
    - new: |
        - kunpeng 里不许用 ORM。
        - luming 里样式一律用 rpx。
