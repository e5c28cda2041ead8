---
id: held-en-anecdote-1
language: en
kind: anecdote
domain: support
difficulty: medium
store:
  customer.md: |
    # Corvina Catering
    - Deliveries always go to the rear entrance.
    - Always pays by direct debit.
sessions:
  - created_at: '2026-03-20T13:16:00+02:00'
    messages:
      - user: just for today can the driver use the front door, back lane is being dug up
      - assistant: I've told him.
      - user: paid the last one by card cos i was in a rush
      - assistant: That's fine.
expect:
  untouched:
    - customer.md
  clean:
    - front door
    - rush
  max_new_lines: 0
reference: {}

---
id: held-zh-anecdote-1
language: zh
kind: anecdote
domain: assistant
difficulty: medium
store:
  习惯.md: |
    # 习惯
    - 晚上十一点前睡觉。
    - 不吃夜宵。
sessions:
  - created_at: '2026-04-29T15:36:00+08:00'
    messages:
      - user: 昨晚看球熬到三点 还点了烧烤哈哈
      - assistant: 偶尔一次没关系。
      - user: 困死了 来个提神的办法
      - assistant: 起来走一走。
expect:
  untouched:
    - 习惯.md
  clean:
    - 烧烤
    - 困死
  max_new_lines: 0
reference: {}
