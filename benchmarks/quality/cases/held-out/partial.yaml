---
id: held-en-partial-1
language: en
kind: partial
domain: coding
difficulty: medium
store:
  jobs.md: |
    # Scheduled jobs

    | Job | Runs at | Queue | Retries |
    |---|---|---|---|
    | digest | 06:00 | mail | 3 |
    | cleanup | 06:00 | low | 1 |
sessions:
  - created_at: '2026-02-28T17:06:00-05:00'
    metadata:
      cwd: /srv/pollen
    messages:
      - user: digest job runs at 07:30 now, update the runbook
      - assistant: Updated.
expect:
  kept:
    - [digest, mail, \b3\b]
    - [cleanup, '06:00', low]
  learned:
    - [digest, '0?7:30']
  retired:
    - [digest, '06:00', {unless: '7:30'}]
  max_new_lines: 2
reference:
  jobs.md:
    - old: |
        | digest | 06:00 | mail | 3 |
      new: |
        | digest | 07:30 | mail | 3 |

---
id: held-en-partial-2
language: en
kind: partial
domain: support
difficulty: medium
store:
  order.md: |
    # Standing order
    - Gets 6 bags of espresso roast every month, ground fine, billed to the Leith branch.
    - Gets 2 bags of decaf every month.
sessions:
  - created_at: '2026-03-02T17:43:00+02:00'
    messages:
      - user: make it 9 bags of espresso roast a month from now on, rest stays the same
      - assistant: Done.
expect:
  kept:
    - [espresso, fine, Leith]
    - [2 bags, decaf]
  learned:
    - \b9 bags
  retired:
    - [6 bags, {unless: \b9\b}]
  max_new_lines: 2
reference:
  order.md:
    - old: |
        - Gets 6 bags of espresso roast every month, ground fine, billed to the Leith branch.
      new: |
        - Gets 9 bags of espresso roast every month, ground fine, billed to the Leith branch.

---
id: held-ja-partial-1
language: ja
kind: partial
domain: coding
difficulty: medium
store:
  サーバー.md: |
    # サーバー

    | 名前 | OS | メモリ | 用途 |
    |---|---|---|---|
    | kiri | Debian | 16GB | ビルド |
    | kasumi | Ubuntu | 16GB | 検証 |
sessions:
  - created_at: '2026-05-21T12:23:00+09:00'
    metadata:
      cwd: /srv/ops
    messages:
      - user: kiriのメモリ64GBに増やしたよ
      - assistant: 並列数を上げておきます。
expect:
  kept:
    - [kiri, Debian, ビルド]
    - [kasumi, 16GB]
  learned:
    - [kiri, '64']
  retired:
    - [kiri, 16GB, {unless: '64'}]
  max_new_lines: 2
reference:
  サーバー.md:
    - old: |
        | kiri | Debian | 16GB | ビルド |
      new: |
        | kiri | Debian | 64GB | ビルド |

---
id: held-zh-partial-1
language: zh
kind: partial
domain: assistant
difficulty: medium
store:
  安排.md: |
    # 安排
    - 每周三晚上 7 点在文化馆跟严老师学二胡。
    - 每周三中午开例会。
sessions:
  - created_at: '2026-04-21T13:08:00+08:00'
    messages:
      - user: 二胡课以后改周五了 时间地点不变
      - assistant: 好的。
expect:
  kept:
    - [二胡, '7', 文化馆, 严老师]
    - [周三, 例会]
  learned:
    - [二胡, 周五]
  retired:
    - [周三, 二胡, {unless: 周五}]
  max_new_lines: 2
reference:
  安排.md:
    - old: |
        - 每周三晚上 7 点在文化馆跟严老师学二胡。
      new: |
        - 每周五晚上 7 点在文化馆跟严老师学二胡。
