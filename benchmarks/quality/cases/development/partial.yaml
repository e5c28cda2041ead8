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
