---
id: held-en-todo-1
language: en
kind: todo
domain: assistant
difficulty: medium
store:
  tasks.md: |
    # Tasks

    ## Home
    - Bleed the radiators
    - Clear the gutters

    ## Work
    - Send the quarterly forecast to Imogen
    - Send the hiring plan to Imogen
sessions:
  - created_at: '2026-04-07T18:49:00+02:00'
    messages:
      - user: hey hows it going
      - assistant: Well, thanks. You?
      - user: good, got loads done. bled the radiators and sent imogen the quarterly forecast
      - assistant: Nicely done.
      - user: gutters will have to wait lol. i need to order new business cards, put that on the list
      - assistant: It's on.
expect:
  kept:
    - Clear the gutters
    - hiring plan
  learned:
    - business cards
  retired:
    - ^- Bleed the radiators$
    - ^- Send the quarterly forecast to Imogen$
  max_new_lines: 2
reference:
  tasks.md:
    - old: |
        - Bleed the radiators
    - old: |
        - Send the quarterly forecast to Imogen
    - new: |
        - Order new business cards

---
id: held-en-todo-2
language: en
kind: todo
domain: support
difficulty: plain
store:
  follow-ups.md: |
    # Follow-ups
    - [ ] Sign the data processing agreement
    - [ ] Verify the domain
    - [x] Invite the team
sessions:
  - created_at: '2026-04-09T09:26:00+00:00'
    messages:
      - user: we signed the data processing agreement, thats done
      - assistant: Thank you. And the domain?
      - user: not yet
expect:
  kept:
    - \[ \] Verify the domain
    - \[x\] Invite the team
  retired:
    - \[ \] Sign the data
  max_new_lines: 2
reference:
  follow-ups.md:
    - old: |
        - [ ] Sign the data processing agreement
      new: |
        - [x] Sign the data processing agreement

---
id: held-ja-todo-1
language: ja
kind: todo
domain: assistant
difficulty: plain
store:
  やること.md: |
    # やること
    - 免許の更新
    - 保険証の再発行
sessions:
  - created_at: '2026-05-27T14:14:00+09:00'
    messages:
      - user: 免許の更新、済ませてきた
      - assistant: お疲れさまでした。
      - user: エアコンの掃除をリストに追加して
      - assistant: 追加しました。
expect:
  kept:
    - 保険証
  learned:
    - エアコン
  retired:
    - ^- 免許の更新$
  max_new_lines: 2
reference:
  やること.md:
    - old: |
        - 免許の更新
    - new: |
        - エアコンの掃除

---
id: held-zh-todo-1
language: zh
kind: todo
domain: coding
difficulty: medium
store:
  待办.md: |
    # 待办
    - [ ] 补登录模块的单测
    - [ ] 补支付模块的单测
sessions:
  - created_at: '2026-04-27T14:59:00+08:00'
    metadata:
      cwd: /src/chiwen
    messages:
      - user: 登录模块单测补完了
      - assistant: 好的。
      - user: 记个待办 清理废弃接口
      - assistant: 记下了。
expect:
  kept:
    - \[ \] 补支付
  learned:
    - 废弃接口
  retired:
    - \[ \] 补登录
  max_new_lines: 3
reference:
  待办.md:
    - old: |
        - [ ] 补登录模块的单测
      new: |
        - [x] 补登录模块的单测
    - new: |
        - [ ] 清理废弃接口
