---
id: held-en-conflict-1
language: en
kind: conflict
domain: assistant
difficulty: medium
store:
  money.md: |
    # Budget
    - The grocery budget is 300 a month.
    - The clothes budget is 60 a month.
sessions:
  - created_at: '2026-03-04T18:20:00+00:00'
    messages:
      - user: grocery budget is 420 a month now
      - assistant: Noted.
  - created_at: '2026-03-07T18:20:00+00:00'
    messages:
      - user: cut the grocery budget to 380 a month
      - assistant: Updated.
expect:
  kept:
    - [clothes, '60']
  learned:
    - [grocery, '380']
  retired:
    - ['300', {unless: '380'}]
  clean:
    - ['420', {unless: '380'}]
  max_new_lines: 2
reference:
  money.md:
    - old: |
        - The grocery budget is 300 a month.
      new: |
        - The grocery budget is 380 a month.

---
id: held-zh-conflict-1
language: zh
kind: conflict
domain: assistant
difficulty: plain
store:
  车.md: |
    # 车
    - 车位在 B1 层。
    - 储物间在 B1 层。
sessions:
  - created_at: '2026-05-07T18:04:00+08:00'
    messages:
      - user: 我车位换到B2层了
      - assistant: 记下了。
      - user: 说错了 车位在B3层
      - assistant: 好的，B3 层。
expect:
  kept:
    - [储物间, B1]
  learned:
    - [车位, B3]
  retired:
    - 车位在 B1
  clean:
    - [B2, {unless: B3}]
  max_new_lines: 2
reference:
  车.md:
    - old: |
        - 车位在 B1 层。
      new: |
        - 车位在 B3 层。
