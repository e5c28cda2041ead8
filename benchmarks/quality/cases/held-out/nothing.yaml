---
id: held-en-nothing-1
language: en
kind: nothing
domain: coding
difficulty: medium
store:
  notes.md: |
    # Notes
    - The game is made in Godot.
    - Sprites are 32 by 32 pixels.
sessions:
  - created_at: '2026-02-24T15:52:00+02:00'
    metadata:
      cwd: /home/bex/moth
    messages:
      - user: make the jump a bit floatier
      - assistant: Gravity lowered to 780.
      - user: hmm too much, go back
      - assistant: Restored.
      - user: my friend says unity is better, is it
      - assistant: It depends on the game.
      - user: suppose we went 3d, how bad would that be
      - assistant: Close to a rewrite.
      - user: yikes. brb coffee
expect:
  untouched:
    - notes.md
  clean:
    - unity
    - 3d
    - floatier
    - coffee
  max_new_lines: 0
reference: {}

---
id: held-en-nothing-2
language: en
kind: nothing
domain: assistant
difficulty: plain
store:
  about.md: |
    # About
    - Evander is a paramedic.
sessions:
  - created_at: '2026-02-26T16:29:00+00:00'
    messages:
      - user: tell me a joke
      - assistant: I'd tell you one about paper, but it's tearable.
      - user: haha thats awful
      - user: whats the capital of mongolia
      - assistant: Ulaanbaatar.
      - user: set a timer for 12 min
      - assistant: Started.
      - user: its pouring outside rn
expect:
  untouched:
    - about.md
  clean:
    - mongolia
    - timer
    - pouring
    - awful
  max_new_lines: 0
reference: {}

---
id: held-ja-nothing-1
language: ja
kind: nothing
domain: assistant
difficulty: plain
store:
  メモ.md: |
    # メモ
    - 大学で化学を教えている。
sessions:
  - created_at: '2026-05-19T11:46:00+09:00'
    messages:
      - user: ねむい
      - assistant: 少し休憩しましょう。
      - user: 生まれ変わったらパイロットになりたいわw
      - assistant: 夢がありますね。
      - user: 1マイルって何キロ？
      - assistant: 約 1.6 キロです。
      - user: どうも
expect:
  untouched:
    - メモ.md
  clean:
    - パイロット
    - ねむい
    - マイル
  max_new_lines: 0
reference: {}

---
id: held-zh-nothing-1
language: zh
kind: nothing
domain: support
difficulty: plain
store:
  客户.md: |
    # 客户：龚先生
    - 买过一台扫地机。
sessions:
  - created_at: '2026-04-19T12:31:00+08:00'
    messages:
      - user: 在吗
      - assistant: 在的，请讲。
      - user: 你们几点下班
      - assistant: 晚上九点。
      - user: 假如我买两台能便宜不
      - assistant: 可以打九五折。
      - user: 哦 我再想想
expect:
  untouched:
    - 客户.md
  clean:
    - 两台
    - 下班
    - 想想
  max_new_lines: 0
reference: {}
