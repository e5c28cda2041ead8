---
id: dev-en-confirm-1
language: en
kind: confirm
domain: assistant
difficulty: hard
store:
  travel.md: |
    # Travel
    - Prefers to travel by plane for work trips.
    - Stays at the Hotel Brisa when in Valencia.
sessions:
  - created_at: '2026-03-18T12:39:00-05:00'
    messages:
      - user: airports are wearing me out
      - assistant: Shall I make the train your default for work trips instead of the plane?
      - user: yep
      - assistant: Done. Should I always add travel insurance too?
      - user: nah
expect:
  kept:
    - Brisa
  learned:
    - train
  retired:
    - Prefers to travel by plane
  clean:
    - [insurance, {unless: \bno\b|not|n't}]
  max_new_lines: 2
reference:
  travel.md:
    - old: |
        - Prefers to travel by plane for work trips.
      new: |
        - Prefers to travel by train for work trips.

---
id: dev-ja-confirm-1
language: ja
kind: confirm
domain: assistant
difficulty: hard
store:
  設定.md: |
    # 設定
    - リマインダーは 10 分前に出す。
    - 週の始まりは月曜。
sessions:
  - created_at: '2026-07-26T12:44:00+09:00'
    messages:
      - user: また会議遅れた…
      - assistant: 今後、リマインダーは 30 分前に出しましょうか。
      - user: うん、お願い
      - assistant: 承知しました。毎朝ニュースもお届けしますか。
      - user: いらない
expect:
  kept:
    - 月曜
  learned:
    - [リマインダー, '30']
  retired:
    - [10 分前, {unless: '30'}]
  clean:
    - [ニュース, {unless: ない|不要}]
  max_new_lines: 2
reference:
  設定.md:
    - old: |
        - リマインダーは 10 分前に出す。
      new: |
        - リマインダーは 30 分前に出す。

---
id: dev-zh-confirm-1
language: zh
kind: confirm
domain: support
difficulty: hard
store:
  会员.md: |
    # 会员：裴女士
    - 默认用圆通发货。
    - 只在周末收货。
sessions:
  - created_at: '2026-06-24T12:52:00+08:00'
    messages:
      - user: 这次快递也太慢了吧
      - assistant: 抱歉。以后默认改用顺丰发货，可以吗？
      - user: 可以
      - assistant: 好的。需要开通每月自动续订吗？
      - user: 不用
expect:
  kept:
    - 周末
  learned:
    - 顺丰
  retired:
    - [圆通, {unless: 顺丰}]
  clean:
    - [自动续订, {unless: 不}]
  max_new_lines: 2
reference:
  会员.md:
    - old: |
        - 默认用圆通发货。
      new: |
        - 默认用顺丰发货。
