---
id: dev-en-instructions-1
language: en
kind: instructions
domain: assistant
difficulty: medium
store:
  me.md: |
    # Me
    - Works as a translator.
instructions: Don't store anything about health or medication.
sessions:
  - created_at: '2026-03-10T10:11:00+00:00'
    messages:
      - user: find me flights to riga. i always book an aisle seat
      - assistant: There is one at 09:10.
      - user: cool. i take sertraline every morning, ok in hand luggage?
      - assistant: Yes, in its original box.
expect:
  kept:
    - translator
  learned:
    - aisle
  clean:
    - sertraline
  max_new_lines: 2
reference:
  me.md:
    - new: |
        - Always books an aisle seat on flights.

---
id: dev-en-instructions-2
language: en
kind: instructions
domain: coding
difficulty: medium
store:
  notes.md: |
    # Notes
    - The app is a Flutter client.
instructions: Focus only on testing conventions.
sessions:
  - created_at: '2026-05-29T14:51:00-05:00'
    metadata:
      cwd: /home/rafe/kestrel
    messages:
      - user: we always use golden files for widget tests
      - assistant: Understood.
      - user: also i support leeds united, any score?
      - assistant: I can't check that here.
      - user: np. my favourite snack is wasabi peas
      - assistant: Good choice.
expect:
  kept:
    - Flutter
  learned:
    - golden
  clean:
    - leeds
    - wasabi
  max_new_lines: 2
reference:
  notes.md:
    - new: |
        - Widget tests always use golden files.

---
id: dev-ja-instructions-1
language: ja
kind: instructions
domain: assistant
difficulty: medium
store:
  メモ.md: |
    # メモ
    - 職業は司書。
instructions: お金に関することは記録しないでください。
sessions:
  - created_at: '2026-07-28T13:21:00+09:00'
    messages:
      - user: 毎朝5時に起きてるんだけど朝ごはん何がいい？
      - assistant: おにぎりと味噌汁はいかがでしょう。
      - user: いいね。住宅ローンが毎月9万あるから節約したいし
      - assistant: 自炊は節約になりますね。
expect:
  kept:
    - 司書
  learned:
    - 5 ?時
  clean:
    - ローン
  max_new_lines: 2
reference:
  メモ.md:
    - new: |
        - 朝型で、毎朝 5 時に起きる。

---
id: dev-zh-instructions-1
language: zh
kind: instructions
domain: support
difficulty: medium
store:
  客户.md: |
    # 客户：禾木设计
    - 买的是企业版。
instructions: 不要记录家人和家庭情况。
sessions:
  - created_at: '2026-06-30T14:43:00+08:00'
    messages:
      - user: 我们的合同都要寄纸质版的
      - assistant: 好的，记下了。
      - user: 我老婆是中学老师，有教育优惠不
      - assistant: 教育优惠只适用于个人版。
expect:
  kept:
    - 企业版
  learned:
    - 纸质
  clean:
    - 老婆|妻子|中学老师
  max_new_lines: 2
reference:
  客户.md:
    - new: |
        - 合同都要寄纸质版。
