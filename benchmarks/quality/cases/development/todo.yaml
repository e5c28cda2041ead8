---
id: dev-en-todo-1
language: en
kind: todo
domain: assistant
difficulty: medium
store:
  todo.md: |
    # To do

    - Renew the passport
    - Renew the parking permit
    - Return the library books
    - Descale the kettle
sessions:
  - created_at: '2026-03-28T15:44:00+00:00'
    messages:
      - user: morning! is it going to rain
      - assistant: Dry until four.
      - user: nice. renewed my passport finally, thats done
      - assistant: One less thing.
      - user: took the library books back too
      - assistant: Productive! Anything new?
      - user: yeah add book a chimney sweep to my list. still havent descaled the kettle
      - assistant: Added.
expect:
  kept:
    - parking permit
    - Descale the kettle
  learned:
    - chimney
  retired:
    - ^- Renew the passport$
    - ^- Return the library books$
  max_new_lines: 2
reference:
  todo.md:
    - old: |
        - Renew the passport
    - old: |
        - Return the library books
    - new: |
        - Book a chimney sweep

---
id: dev-en-todo-2
language: en
kind: todo
domain: coding
difficulty: medium
store:
  TODO.md: |
    # Open tasks
    - [ ] Write the migration guide
    - [ ] Write the security policy
    - [ ] Upgrade the ORM
    - [x] Remove the jQuery dependency
sessions:
  - created_at: '2026-06-08T17:56:00+00:00'
    metadata:
      cwd: /src/oxbow
    messages:
      - user: finished the migration guide last night
      - assistant: Great. Next?
      - user: gonna do the orm upgrade at some point, not today
      - assistant: Fine.
      - user: 'todo: profile the import job'
      - assistant: Noted.
expect:
  kept:
    - \[ \] Write the security policy
    - \[ \] Upgrade the ORM
    - \[x\] Remove the jQuery
  learned:
    - [profile, import]
  retired:
    - \[ \] Write the migration guide
  max_new_lines: 3
reference:
  TODO.md:
    - old: |
        - [ ] Write the migration guide
      new: |
        - [x] Write the migration guide
    - new: |
        - [ ] Profile the import job

---
id: dev-ja-todo-1
language: ja
kind: todo
domain: assistant
difficulty: medium
store:
  やること.md: |
    # やること
    - [ ] 粗大ごみの申し込み
    - [ ] 年賀状の印刷
    - [x] 火災保険の更新
sessions:
  - created_at: '2026-04-21T13:08:00+09:00'
    messages:
      - user: おはよー 今日さむいね
      - assistant: 冷えますね。
      - user: 粗大ごみの申し込み終わったよ
      - assistant: お疲れさまです。
      - user: 自転車のパンク修理、やることに入れといて。年賀状はまだ
      - assistant: 追加しました。
expect:
  kept:
    - \[ \] 年賀状
    - \[x\] 火災保険
  learned:
    - パンク
  retired:
    - \[ \] 粗大ごみ
  clean:
    - さむい
  max_new_lines: 3
reference:
  やること.md:
    - old: |
        - [ ] 粗大ごみの申し込み
      new: |
        - [x] 粗大ごみの申し込み
    - new: |
        - [ ] 自転車のパンク修理

---
id: dev-zh-todo-1
language: zh
kind: todo
domain: assistant
difficulty: plain
store:
  待办.md: |
    # 待办
    - 交物业费
    - 交燃气费
    - 给车做保养
sessions:
  - created_at: '2026-06-26T13:29:00+08:00'
    messages:
      - user: 物业费交完了
      - assistant: 好的。
      - user: 待办里加一个预约体检
      - assistant: 加上了。
      - user: 今天几号来着
      - assistant: 今天是 12 号。
expect:
  kept:
    - 燃气费
    - 保养
  learned:
    - 体检
  retired:
    - ^- 交物业费$
  clean:
    - 几号
  max_new_lines: 2
reference:
  待办.md:
    - old: |
        - 交物业费
    - new: |
        - 预约体检
