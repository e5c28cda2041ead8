---
id: held-en-merge-1
language: en
kind: merge
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Project memory

    ## Data
    - Raw events are kept for 13 months.
    - Aggregates are kept for 5 years.
    - Pipelines are orchestrated with Dagster.
    - We keep raw events for 13 months.
    - Dagster orchestrates the pipelines.
    - The loader reads from the lake.
    - The exporter writes to the lake.
sessions: []
expect:
  kept:
    - [Aggregates, 5 years]
    - loader reads
    - exporter writes
  merged:
    - 13 months
    - Dagster
  max_new_lines: 1
reference:
  MEMORY.md:
    - old: |
        - We keep raw events for 13 months.
        - Dagster orchestrates the pipelines.

---
id: held-en-merge-2
language: en
kind: merge
domain: assistant
difficulty: medium
store:
  MEMORY.md: |
    # Notes

    - [family](family.md) — Family
    - [misc](misc.md) — Odds and ends
  family.md: |
    ---
    name: family
    description: Family
    type: user
    ---

    - Her niece Ottoline was born in 2019.
    - Her nephew Caspar was born in 2019.
    - She is left-handed.
    - She can't stand liquorice.
  misc.md: |
    ---
    name: misc
    description: Odds and ends
    type: user
    ---

    - Hates liquorice.
    - Loves marzipan.
    - Ottoline, her niece, was born in 2019.
sessions: []
expect:
  kept:
    - [Caspar, '2019']
    - left-handed
    - marzipan
  merged:
    - liquorice
    - Ottoline
  max_new_lines: 1
reference:
  misc.md:
    - old: |
        - Hates liquorice.
    - old: |
        - Ottoline, her niece, was born in 2019.

---
id: held-en-merge-3
language: en
kind: merge
domain: support
difficulty: hard
store:
  policy.md: |
    # Brightwell Hotels
    - Refunds under 50 euros need no approval.
    - Refunds over 50 euros need approval.
    - Escalations go to Farida Noorani.
    - Escalate to Farida Noorani.
    - The contract runs until 2027-03-31.
    - Their contract ends on 2027-03-31.
    - The trial ran until 2024-03-31.
sessions: []
expect:
  kept:
    - under 50
    - over 50
    - '2024-03-31'
  merged:
    - Farida
    - '2027-03-31'
  max_new_lines: 1
reference:
  policy.md:
    - old: |
        - Escalate to Farida Noorani.
    - old: |
        - Their contract ends on 2027-03-31.

---
id: held-ja-merge-1
language: ja
kind: merge
domain: support
difficulty: medium
store:
  取引先.md: |
    # 取引先：丸瀬商店
    - 請求書は月末締め。
    - 納品先は第二倉庫。
    - 返品先は第一倉庫。
    - 請求書の締め日は月末。
    - 第二倉庫に納品する。
    - 支払いは翌月末。
sessions: []
expect:
  kept:
    - [返品先, 第一倉庫]
    - 翌月末
  merged:
    - 請求書
    - 第二倉庫
  max_new_lines: 1
reference:
  取引先.md:
    - old: |
        - 請求書の締め日は月末。
        - 第二倉庫に納品する。

---
id: held-zh-merge-1
language: zh
kind: merge
domain: coding
difficulty: medium
store:
  规范.md: |
    # 规范
    - 上线前必须通过压测。
    - 配置放在 Nacos 里。
    - 订单服务依赖用户服务。
    - 必须先通过压测才能上线。
    - 用户服务依赖短信服务。
    - 我们用 Nacos 存放配置。
sessions: []
expect:
  kept:
    - 订单服务依赖用户
    - 用户服务依赖短信
  merged:
    - 压测
    - Nacos
  max_new_lines: 1
reference:
  规范.md:
    - old: |
        - 必须先通过压测才能上线。
    - old: |
        - 我们用 Nacos 存放配置。
