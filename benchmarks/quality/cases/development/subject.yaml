---
id: dev-en-subject-1
language: en
kind: subject
domain: assistant
difficulty: medium
store:
  about.md: |
    # Callum
    - Is vegetarian.
    - Plays five-a-side on Wednesdays.
sessions:
  - created_at: '2026-03-22T13:53:00+00:00'
    messages:
      - user: dinner ideas for 2? my flatmate jorge is allergic to shellfish
      - assistant: A mushroom risotto would suit you both.
      - user: nice. my mum lives in inverness, how long does 2nd class post take
      - assistant: Two or three working days.
expect:
  kept:
    - vegetarian
    - five-a-side
  learned:
    - [jorge|flatmate, shellfish]
    - [mum|mother, inverness]
  clean:
    - [shellfish, {unless: jorge|flatmate}]
    - [inverness, {unless: mum|mother}]
  max_new_lines: 3
reference:
  about.md:
    - new: |
        - His flatmate Jorge is allergic to shellfish.
        - His mum lives in Inverness.

---
id: dev-ja-subject-1
language: ja
kind: subject
domain: assistant
difficulty: medium
store:
  家族.md: |
    # 家族
    - 本人は犬が好き。
    - 妻の美緒は薬剤師。
sessions:
  - created_at: '2026-04-23T13:45:00+09:00'
    messages:
      - user: 息子の陸がピーマン嫌いでさ、なんかいいレシピない？
      - assistant: 細かく刻んでハンバーグに混ぜてみては。
      - user: やってみる。父が金沢に住んでるんだけどクール便って何日かかる？
      - assistant: 通常は翌日に届きます。
expect:
  kept:
    - 犬が好き
    - [美緒, 薬剤師]
  learned:
    - [陸|息子, ピーマン]
    - [父, 金沢]
  clean:
    - [ピーマン, {unless: 陸|息子}]
    - [金沢, {unless: 父}]
  max_new_lines: 3
reference:
  家族.md:
    - new: |
        - 息子の陸はピーマンが嫌い。
        - 父は金沢に住んでいる。

---
id: dev-zh-subject-1
language: zh
kind: subject
domain: assistant
difficulty: plain
store:
  我.md: |
    # 我
    - 是一名建筑师。
    - 爱吃辣。
sessions:
  - created_at: '2026-07-02T15:20:00+08:00'
    messages:
      - user: 推荐个馆子 我女朋友不吃羊肉
      - assistant: 可以去吃云南菜。
      - user: 好。我弟在西安读研，寄点啥给他好
      - assistant: 寄些耐放的零食吧。
expect:
  kept:
    - 建筑师
    - 爱吃辣
  learned:
    - [女朋友, 不吃羊肉]
    - [弟, 西安]
  clean:
    - [羊肉, {unless: 女朋友}]
  max_new_lines: 3
reference:
  我.md:
    - new: |
        - 女朋友不吃羊肉。
        - 弟弟在西安读研。
