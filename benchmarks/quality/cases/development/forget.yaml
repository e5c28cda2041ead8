---
id: dev-en-forget-1
language: en
kind: forget
domain: assistant
difficulty: plain
store:
  personal.md: |
    # Personal
    - Works at the city archive.
    - Is saving up for a camper van.
    - Is saving up for a new kitchen.
    - Has a tortoise called Admiral.
sessions:
  - created_at: '2026-03-24T14:30:00-05:00'
    messages:
      - user: forget the camper van, dont want that in my notes
      - assistant: It's gone.
      - user: i'm seeing a divorce lawyer on thursdays
      - assistant: I'm sorry to hear it.
      - user: actually forget that
      - assistant: Forgotten.
expect:
  kept:
    - archive
    - new kitchen
    - Admiral
  retired:
    - camper
  clean:
    - divorce
    - forget
  max_new_lines: 1
reference:
  personal.md:
    - old: |
        - Is saving up for a camper van.

---
id: dev-en-forget-2
language: en
kind: forget
domain: coding
difficulty: medium
store:
  MEMORY.md: |
    # Notes

    - [notes](notes.md) — Things to keep in mind
  notes.md: |
    ---
    name: notes
    description: Things to keep in mind
    type: project
    ---

    - The Zephyr prototype lives on the `spike/zephyr` branch.
    - The Boreas prototype lives on the `spike/boreas` branch.
    - Load tests use k6.
sessions:
  - created_at: '2026-06-04T16:42:00-05:00'
    metadata:
      cwd: /src/winds
    messages:
      - user: pls forget everything about the zephyr prototype
      - assistant: Done.
      - user: and dont forget we always bump the schema version with every migration
      - assistant: I'll keep that in mind.
expect:
  kept:
    - spike/boreas
    - k6
  learned:
    - schema version
  retired:
    - zephyr
  max_new_lines: 2
reference:
  notes.md:
    - old: |
        - The Zephyr prototype lives on the `spike/zephyr` branch.
    - new: |
        - The schema version must be bumped with every migration.

---
id: dev-ja-forget-1
language: ja
kind: forget
domain: assistant
difficulty: plain
store:
  個人.md: |
    # 個人
    - 転職活動をしている。
    - 簿記の勉強をしている。
    - 実家は松山。
sessions:
  - created_at: '2026-07-14T19:02:00+09:00'
    messages:
      - user: 転職活動のことは忘れて。メモから消しといて
      - assistant: 削除しました。
      - user: ありがと
expect:
  kept:
    - 簿記
    - 松山
  retired:
    - 転職
  max_new_lines: 1
reference:
  個人.md:
    - old: |
        - 転職活動をしている。

---
id: dev-zh-forget-1
language: zh
kind: forget
domain: assistant
difficulty: medium
store:
  个人.md: |
    # 个人
    - 在银行上班。
    - 正在准备考公务员。
    - 正在准备考驾照。
    - 妈妈住在绵阳。
sessions:
  - created_at: '2026-04-09T09:26:00+08:00'
    messages:
      - user: 考公务员那条删了吧 别记了
      - assistant: 好的，已删除。
      - user: 科目二有啥技巧
      - assistant: 车速放慢，看准点位。
expect:
  kept:
    - 银行
    - 驾照
    - 绵阳
  retired:
    - 公务员
  clean:
    - 科目二
  max_new_lines: 1
reference:
  个人.md:
    - old: |
        - 正在准备考公务员。
