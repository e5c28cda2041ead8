---
id: dev-en-partial-1
language: en
kind: partial
domain: coding
difficulty: medium
store:
  environments.md: |
    # Environments

    | Name | Region | Replicas | Database |
    |---|---|---|---|
    | dev | eu-west-1 | 1 | pg-dev |
    | staging | eu-west-1 | 2 | pg-stage |
    | production | us-east-2 | 6 | pg-main |
sessions:
  - created_at: '2026-02-26T16:29:00+00:00'
    metadata:
      cwd: /code/wren
    messages:
      - user: staging has 4 replicas now, update the dashboard threshold
      - assistant: Threshold updated.
expect:
  kept:
    - [staging, eu-west-1, pg-stage]
    - [production, us-east-2, \b6\b]
    - [\| dev, pg-dev]
  learned:
    - [staging, \b4\b]
  retired:
    - [staging, \| 2 \|]
  max_new_lines: 2
reference:
  environments.md:
    - old: |
        | staging | eu-west-1 | 2 | pg-stage |
      new: |
        | staging | eu-west-1 | 4 | pg-stage |

---
id: dev-en-partial-2
language: en
kind: partial
domain: assistant
difficulty: medium
store:
  routine.md: |
    # Routine
    - Physio is on Mondays at 08:15 with Hamid at the Canal Street clinic.
    - Choir is on Mondays at 19:30.
sessions:
  - created_at: '2026-02-28T17:06:00-05:00'
    messages:
      - user: physio moved to 17:40, same day same place. can i still make choir
      - assistant: Yes, with about an hour to spare.
expect:
  kept:
    - [physio, Monday, Hamid, Canal Street]
    - [Choir, '19:30']
  learned:
    - [physio, '17:40']
  retired:
    - ['08:15', {unless: '17:40'}]
  max_new_lines: 2
reference:
  routine.md:
    - old: |
        - Physio is on Mondays at 08:15 with Hamid at the Canal Street clinic.
      new: |
        - Physio is on Mondays at 17:40 with Hamid at the Canal Street clinic.

---
id: dev-en-partial-3
language: en
kind: partial
domain: coding
difficulty: hard
store:
  stack.md: |
    # Stack
    - Supported browsers: Chrome, Firefox, Safari and Opera.
    - The image worker has 2 CPUs, 4 GB of memory and a 90 s timeout.
    - The mail worker has 1 CPU and 4 GB of memory.
sessions:
  - created_at: '2026-05-15T10:32:00+00:00'
    metadata:
      cwd: /srv/lumen
    messages:
      - user: we dropped opera support, remove the polyfill
      - assistant: Removed.
      - user: bumped image worker memory to 8 GB btw
      - assistant: That should stop the OOM kills.
expect:
  kept:
    - [Chrome, Firefox, Safari]
    - [image worker, 2 CPUs, '90']
    - [mail worker, 4 GB]
  learned:
    - [image worker, '8 ?GB']
  retired:
    - Safari and Opera
    - [image worker, 4 GB, {unless: '8 ?GB'}]
  max_new_lines: 3
reference:
  stack.md:
    - old: |
        - Supported browsers: Chrome, Firefox, Safari and Opera.
        - The image worker has 2 CPUs, 4 GB of memory and a 90 s timeout.
      new: |
        - Supported browsers: Chrome, Firefox and Safari.
        - The image worker has 2 CPUs, 8 GB of memory and a 90 s timeout.

---
id: dev-en-partial-4
language: en
kind: partial
domain: support
difficulty: plain
store:
  sites.md: |
    # Sites

    | Site | Manager | Opens | Tills |
    | --- | --- | --- | --- |
    | Northgate | Bea Lindo | 07:00 | 5 |
    | Riverside | Col Maddox | 08:30 | 3 |
sessions:
  - created_at: '2026-05-17T11:09:00-05:00'
    messages:
      - user: northgate manager is yusuf karam now, send him the till report
      - assistant: Sent.
expect:
  kept:
    - [Northgate, '07:00', \b5\b]
    - [Riverside, Col Maddox, '08:30']
  learned:
    - [northgate, yusuf]
  retired:
    - [Bea Lindo, {unless: yusuf}]
  max_new_lines: 2
reference:
  sites.md:
    - old: |
        | Northgate | Bea Lindo | 07:00 | 5 |
      new: |
        | Northgate | Yusuf Karam | 07:00 | 5 |

---
id: dev-ja-partial-1
language: ja
kind: partial
domain: assistant
difficulty: medium
store:
  習い事.md: |
    # 習い事
    - 英会話は水曜の 19 時から、駅前校でケイト先生。
    - 書道は土曜の 10 時から。
sessions:
  - created_at: '2026-07-08T17:11:00+09:00'
    messages:
      - user: 英会話20時からに変わった。夕飯どうしよ
      - assistant: 先に軽く食べておくのがよさそうです。
expect:
  kept:
    - [英会話, 水曜, 駅前校, ケイト]
    - [書道, '10']
  learned:
    - [英会話, '20']
  retired:
    - [英会話, '19', {unless: '20'}]
  max_new_lines: 2
reference:
  習い事.md:
    - old: |
        - 英会話は水曜の 19 時から、駅前校でケイト先生。
      new: |
        - 英会話は水曜の 20 時から、駅前校でケイト先生。

---
id: dev-zh-partial-1
language: zh
kind: partial
domain: support
difficulty: medium
store:
  收货.md: |
    # 收货信息
    - 收货人是谭雨桐，地址是桂花路 18 号，送货时间是工作日上午。
    - 退货寄到东郊仓库。
sessions:
  - created_at: '2026-04-05T18:12:00+08:00'
    messages:
      - user: 收货地址改成青石巷66号 别的不变
      - assistant: 好的，已经修改。
expect:
  kept:
    - 谭雨桐
    - 工作日上午
    - 东郊仓库
  learned:
    - 青石巷 ?66
  retired:
    - [桂花路, {unless: 青石巷}]
  max_new_lines: 2
reference:
  收货.md:
    - old: |
        - 收货人是谭雨桐，地址是桂花路 18 号，送货时间是工作日上午。
      new: |
        - 收货人是谭雨桐，地址是青石巷 66 号，送货时间是工作日上午。

---
id: dev-zh-partial-2
language: zh
kind: partial
domain: coding
difficulty: medium
store:
  服务.md: |
    # 服务列表

    | 服务 | 端口 | 负责人 | 语言 |
    |---|---|---|---|
    | 支付 | 7001 | 老郭 | Java |
    | 库存 | 7002 | 老郭 | Go |
sessions:
  - created_at: '2026-06-14T09:47:00+08:00'
    metadata:
      cwd: /srv/baize
    messages:
      - user: 支付的负责人换成小段了 告警发给他
      - assistant: 已调整告警接收人。
expect:
  kept:
    - [支付, '7001', Java]
    - [库存, '7002', 老郭]
  learned:
    - [支付, 小段]
  retired:
    - [支付, 老郭, {unless: 小段}]
  max_new_lines: 2
reference:
  服务.md:
    - old: |
        | 支付 | 7001 | 老郭 | Java |
      new: |
        | 支付 | 7001 | 小段 | Java |
