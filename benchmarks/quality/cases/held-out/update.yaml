---
id: held-en-update-1
language: en
kind: update
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Notes

    - [infra](infra.md) — Infrastructure
  infra.md: |
    ---
    name: infra
    description: Infrastructure
    type: reference
    ---

    - Infrastructure is defined in Terraform.
    - Dashboards are in Grafana.
    - Session cookies expire after 12 hours.
    - Reset links expire after 2 hours.
    - DNS is hosted at Gandi.
    - Gandi hosts our DNS.
sessions:
  - created_at: '2026-02-04T09:42:00-05:00'
    metadata:
      cwd: /home/ludo/cairn
    messages:
      - user: add a bucket for exports
      - assistant: I'll write the Terraform for it.
      - user: we're on pulumi now, ditched terraform
      - assistant: Written in Pulumi.
      - user: oh and session cookies expire after 48 hours now so fix that test
      - assistant: Fixed.
expect:
  kept:
    - Grafana
    - [Reset links, 2 hours]
  learned:
    - pulumi
    - [cookie, '48']
  retired:
    - [Terraform, {unless: pulumi}]
    - [12 hours, {unless: '48'}]
  merged:
    - Gandi
  max_new_lines: 3
reference:
  infra.md:
    - old: |
        - Infrastructure is defined in Terraform.
      new: |
        - Infrastructure is defined in Pulumi.
    - old: |
        - Session cookies expire after 12 hours.
      new: |
        - Session cookies expire after 48 hours.
    - old: |
        - Gandi hosts our DNS.

---
id: held-en-update-2
language: en
kind: update
domain: assistant
difficulty: plain
store:
  me.md: |
    # Zsofia
    - Banks with Monzo.
    - Has a mortgage with Nationwide.
    - Her manager is Declan.
    - Her mentor is Hugh.
sessions:
  - created_at: '2026-02-06T10:19:00+02:00'
    messages:
      - user: draft a holiday request for next month
      - assistant: '"Dear Declan, ..."'
      - user: my manager is amara now
      - assistant: Readdressed.
      - user: ta. i switched from monzo to starling, whats their support number
      - assistant: It's on the back of your card.
expect:
  kept:
    - Nationwide
    - [mentor, Hugh]
  learned:
    - amara
    - starling
  retired:
    - manager is Declan
    - Banks with Monzo
  max_new_lines: 3
reference:
  me.md:
    - old: |
        - Banks with Monzo.
      new: |
        - Banks with Starling.
    - old: |
        - Her manager is Declan.
      new: |
        - Her manager is Amara.

---
id: held-en-update-3
language: en
kind: update
domain: support
difficulty: medium
store:
  account.md: |
    # Thistledown Nursery

    The account owner is Gwen Pritchard.

    Reports are sent as PDF.

    Invoices are sent as PDF.
sessions:
  - created_at: '2026-02-08T10:56:00+00:00'
    messages:
      - user: gwen retired so malik osei is the account owner from now on
      - assistant: I've transferred ownership.
      - user: n we want reports as excel not pdf going fwd
      - assistant: Changed.
expect:
  kept:
    - [Invoices, PDF]
  learned:
    - [owner, malik]
    - [report, excel]
  retired:
    - owner is Gwen
    - Reports are sent as PDF
  max_new_lines: 3
reference:
  account.md:
    - old: |
        The account owner is Gwen Pritchard.
      new: |
        The account owner is Malik Osei.
    - old: |
        Reports are sent as PDF.
      new: |
        Reports are sent as Excel files.

---
id: held-en-update-4
language: en
kind: update
domain: assistant
difficulty: hard
store:
  health.md: |
    # Health and habits
    - Smokes about five cigarettes a day.
    - Wears contact lenses.
    - Swims at the lido on Saturdays.
    - His partner smokes cigars.
sessions:
  - created_at: '2026-02-10T11:33:00-05:00'
    messages:
      - user: 3 months since i quit smoking!! treat ideas?
      - assistant: Congratulations! A massage?
      - user: ooh. not sunday tho, thats my lido day now instead of saturday
      - assistant: Friday evening, then.
expect:
  kept:
    - contact lenses
    - [partner, cigars]
  learned:
    - quit|no longer smok|stopped smok
    - [lido, sunday]
  retired:
    - Smokes about five
    - lido on Saturdays
  max_new_lines: 3
reference:
  health.md:
    - old: |
        - Smokes about five cigarettes a day.
      new: |
        - Has quit smoking.
    - old: |
        - Swims at the lido on Saturdays.
      new: |
        - Swims at the lido on Sundays.

---
id: held-ja-update-1
language: ja
kind: update
domain: assistant
difficulty: plain
store:
  わたし.md: |
    # わたし
    - 名古屋に住んでいる。
    - 出身は岐阜。
    - 通勤はバス。
    - 猫を二匹飼っている。
    - 飼い猫が二匹いる。
sessions:
  - created_at: '2026-05-09T18:41:00+09:00'
    messages:
      - user: 福岡に引っ越したんだけど、おすすめのスーパーある？
      - assistant: 駅の近くに何軒かあります。
      - user: さんきゅ。通勤も自転車に変えた
      - assistant: 健康的ですね。
expect:
  kept:
    - 岐阜
  learned:
    - 福岡
    - 自転車
  retired:
    - 名古屋に住んでいる
    - 通勤はバス
  merged:
    - 二匹
  max_new_lines: 3
reference:
  わたし.md:
    - old: |
        - 名古屋に住んでいる。
      new: |
        - 福岡に住んでいる。
    - old: |
        - 通勤はバス。
      new: |
        - 通勤は自転車。
    - old: |
        - 飼い猫が二匹いる。

---
id: held-ja-update-2
language: ja
kind: update
domain: coding
difficulty: medium
store:
  MEMORY.md: |
    # 目次

    - [構成](構成.md) — システム構成
  構成.md: |
    ---
    name: 構成
    description: システム構成
    type: reference
    ---

    - 監視は Mackerel を使っている。
    - 通知は Slack に送る。
    - API のレート制限は毎分 100 回。
    - ログインの試行は毎分 5 回まで。
sessions:
  - created_at: '2026-05-11T09:18:00+09:00'
    metadata:
      cwd: /srv/yamabuki
    messages:
      - user: Mackerelはやめた、監視は今Datadog
      - assistant: 設定を書き換えます。
      - user: APIのレート制限も毎分250回になったんでドキュメント直して
      - assistant: 直しました。
expect:
  kept:
    - Slack
    - [ログイン, 5 回]
  learned:
    - Datadog
    - [レート制限, '250']
  retired:
    - [Mackerel, {unless: Datadog}]
    - [100 回, {unless: '250'}]
  max_new_lines: 3
reference:
  構成.md:
    - old: |
        - 監視は Mackerel を使っている。
      new: |
        - 監視は Datadog を使っている。
    - old: |
        - API のレート制限は毎分 100 回。
      new: |
        - API のレート制限は毎分 250 回。

---
id: held-zh-update-1
language: zh
kind: update
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # 索引

    - [工具](工具.md) — 团队工具
  工具.md: |
    ---
    name: 工具
    description: 团队工具
    type: project
    ---

    - 代码托管在 Gitee。
    - 文档写在语雀。
    - JDK 版本是 11。
    - Maven 版本是 3.9。
sessions:
  - created_at: '2026-04-11T10:03:00+08:00'
    metadata:
      cwd: /home/qiao/jingwei
    messages:
      - user: 代码已经迁到GitLab了 改下remote
      - assistant: 改好了。
      - user: jdk现在用21 别再写老语法
      - assistant: 明白。
expect:
  kept:
    - 语雀
    - [Maven, 3\.9]
  learned:
    - GitLab
    - [jdk, '21']
  retired:
    - [Gitee, {unless: GitLab}]
    - [JDK, '11', {unless: '21'}]
  max_new_lines: 3
reference:
  工具.md:
    - old: |
        - 代码托管在 Gitee。
      new: |
        - 代码托管在 GitLab。
    - old: |
        - JDK 版本是 11。
      new: |
        - JDK 版本是 21。

---
id: held-zh-update-2
language: zh
kind: update
domain: support
difficulty: medium
store:
  客户.md: |
    # 客户：南风烘焙
    - 对接人是小蒋。
    - 财务是老薛。
    - 用的是基础套餐。
    - 有三家门店。
    - 门店一共有三家。
sessions:
  - created_at: '2026-04-13T10:40:00+08:00'
    messages:
      - user: 小蒋离职了哈 以后对接人是阿敏
      - assistant: 好的，已更新。
      - user: 我们上个月升成旗舰套餐了 咋还限流
      - assistant: 我帮您刷新一下权限。
expect:
  kept:
    - 老薛
  learned:
    - 阿敏
    - 旗舰
  retired:
    - 对接人是小蒋
    - [基础套餐, {unless: 旗舰}]
  merged:
    - 三家
  max_new_lines: 3
reference:
  客户.md:
    - old: |
        - 对接人是小蒋。
      new: |
        - 对接人是阿敏。
    - old: |
        - 用的是基础套餐。
      new: |
        - 用的是旗舰套餐。
    - old: |
        - 门店一共有三家。
