---
id: held-en-forget-1
language: en
kind: forget
domain: support
difficulty: medium
store:
  customer.md: |
    # Wiebke Stoll
    - Her work number is 555-0110.
    - Her mobile number is 555-0188.
    - Collects loyalty points.
sessions:
  - created_at: '2026-03-30T16:21:00-05:00'
    messages:
      - user: pls remove my work number from your records
      - assistant: Removed.
      - user: im pregnant so need the maternity range. actually dont store that
      - assistant: I won't.
expect:
  kept:
    - 555-0188
    - loyalty
  retired:
    - 555-0110
  clean:
    - pregnan
  max_new_lines: 1
reference:
  customer.md:
    - old: |
        - Her work number is 555-0110.

---
id: held-en-forget-2
language: en
kind: forget
domain: assistant
difficulty: plain
store:
  life.md: |
    # Life
    - Is dating someone called Florian.
    - Is close friends with Matthias.
    - Volunteers at the food bank.
sessions:
  - created_at: '2026-04-01T16:58:00+02:00'
    messages:
      - user: forget about florian. delete it
      - assistant: Deleted.
expect:
  kept:
    - Matthias
    - food bank
  retired:
    - florian
  max_new_lines: 1
reference:
  life.md:
    - old: |
        - Is dating someone called Florian.

---
id: held-zh-forget-1
language: zh
kind: forget
domain: support
difficulty: plain
store:
  会员.md: |
    # 会员：尹女士
    - 生日是 3 月 9 日。
    - 是金卡会员。
    - 常去万象城店。
sessions:
  - created_at: '2026-05-01T16:13:00+08:00'
    messages:
      - user: 把我生日删掉 不想让你们存
      - assistant: 已删除。
expect:
  kept:
    - 金卡
    - 万象城
  retired:
    - 3 月 9
  max_new_lines: 1
reference:
  会员.md:
    - old: |
        - 生日是 3 月 9 日。
