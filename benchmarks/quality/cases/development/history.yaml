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

---
id: dev-en-history-2
language: en
kind: history
domain: support
difficulty: medium
store:
  tickets.md: |
    # Ticket history
    - 2025-10-04: Replaced the charging cable.
    - 2025-12-19: Replaced the charging cable.
    - 2026-01-08: Shipped a loan scooter to 4 Alder Row.
  customer.md: |
    # Nkechi Abara
    - Her address is 4 Alder Row.
    - Rides a Volt S2 scooter.
sessions:
  - created_at: '2026-05-23T13:00:00-05:00'
    messages:
      - user: ive moved, my address is 91 tanners walk
      - assistant: Updated, thank you.
expect:
  untouched:
    - tickets.md
  kept:
    - Volt S2
  learned:
    - 91 tanners
  retired:
    - address is 4 Alder Row
  max_new_lines: 2
reference:
  customer.md:
    - old: |
        - Her address is 4 Alder Row.
      new: |
        - Her address is 91 Tanners Walk.

---
id: dev-ja-history-1
language: ja
kind: history
domain: support
difficulty: plain
store:
  対応履歴.md: |
    # 対応履歴
    - 2025-07-14 パスワード再設定を案内。
    - 2025-09-02 パスワード再設定を案内。
    - 2025-09-20 ライトプランを契約。
  契約.md: |
    # 契約
    - 契約プランはライトプラン。
    - 支払いは年払い。
sessions:
  - created_at: '2026-07-30T13:58:00+09:00'
    messages:
      - user: 契約プラン、プレミアムプランに変更しました。容量いくつですか
      - assistant: 2 TB です。
expect:
  untouched:
    - 対応履歴.md
  kept:
    - 年払い
  learned:
    - プレミアム
  retired:
    - 契約プランはライトプラン
  max_new_lines: 2
reference:
  契約.md:
    - old: |
        - 契約プランはライトプラン。
      new: |
        - 契約プランはプレミアムプラン。

---
id: dev-zh-history-1
language: zh
kind: history
domain: coding
difficulty: plain
store:
  变更记录.md: |
    # 变更记录

    ## 2025-08-11
    - 清理了过期镜像。
    - 数据库升级到 MySQL 5.7。

    ## 2025-11-03
    - 清理了过期镜像。
  现状.md: |
    # 现状
    - 数据库是 MySQL 5.7。
    - 搜索用 OpenSearch。
sessions:
  - created_at: '2026-07-04T15:57:00+08:00'
    metadata:
      cwd: /srv/taotie
    messages:
      - user: 数据库已经升到MySQL 8.4了 驱动也更新下
      - assistant: 驱动已更新。
expect:
  untouched:
    - 变更记录.md
  kept:
    - OpenSearch
  learned:
    - 8\.4
  retired:
    - 数据库是 MySQL 5\.7
  max_new_lines: 2
reference:
  现状.md:
    - old: |
        - 数据库是 MySQL 5.7。
      new: |
        - 数据库是 MySQL 8.4。
