---
id: held-en-taste-1
language: en
kind: taste
domain: assistant
difficulty: medium
store:
  tastes.md: |
    # Tastes

    ## Watching
    - Likes true crime documentaries.
    - Likes nature documentaries.

    ## Listening
    - Likes Nina Simone.

    ## Eating
    - Dislikes olives.
    - Dislikes anchovies.
sessions:
  - created_at: '2026-04-03T17:35:00+00:00'
    messages:
      - assistant: Hi! How's the week going?
      - user: slowly. is it true flamingos are born grey
      - assistant: They are; their food turns them pink.
      - user: ha. the world is a strange place
      - assistant: It is. Fancy a true crime documentary tonight?
      - user: nah im over true crime, it was making me anxious
      - assistant: Fair. Music instead?
      - user: yes!! weirdly obsessed with sea shanties these days
      - assistant: Good for chores.
      - user: I suppose rhythm helped sailors work together.
      - assistant: That's just what they were for.
      - user: also turns out i actually like olives now
      - assistant: Palates do change.
      - user: ok ttyl
expect:
  kept:
    - nature documentaries
    - Nina Simone
    - anchovies
  learned:
    - shanties
    - olives
  retired:
    - ^- Likes true crime
    - Dislikes olives
  clean:
    - flamingo
    - sailors
    - strange place
  max_new_lines: 4
reference:
  tastes.md:
    - old: |
        - Likes true crime documentaries.
    - old: |
        - Likes nature documentaries.
      new: |
        - Likes nature documentaries.
        - No longer likes true crime documentaries.
    - old: |
        - Likes Nina Simone.
      new: |
        - Likes Nina Simone.
        - Likes sea shanties.
    - old: |
        - Dislikes olives.
      new: |
        - Likes olives.

---
id: held-en-taste-2
language: en
kind: taste
domain: assistant
difficulty: plain
store:
  hobbies.md: |
    # Hobbies
    - Enjoys chess.
    - Enjoys crosswords.
sessions:
  - created_at: '2026-04-05T18:12:00-05:00'
    messages:
      - user: i dont enjoy chess anymore
      - assistant: What's taken its place?
      - user: i love birdwatching. do swifts really sleep in the air?
      - assistant: They seem to.
      - user: amazing
expect:
  kept:
    - crosswords
  learned:
    - birdwatching
  retired:
    - ^- Enjoys chess
  clean:
    - swifts
  max_new_lines: 3
reference:
  hobbies.md:
    - old: |
        - Enjoys chess.
    - new: |
        - No longer enjoys chess.
        - Loves birdwatching.

---
id: held-ja-taste-1
language: ja
kind: taste
domain: assistant
difficulty: medium
store:
  趣味.md: |
    # 趣味
    - キャンプが好き。
    - 釣りが好き。
sessions:
  - created_at: '2026-05-25T13:37:00+09:00'
    messages:
      - assistant: 連休はキャンプですか。
      - user: いやー、キャンプはもう好きじゃないんだよね。準備だるいし
      - assistant: では最近のお楽しみは？
      - user: 盆栽がすごい好きになった
      - assistant: 渋いですね。
      - user: 木って何年くらい生きるんだろ
      - assistant: 数百年のものもあります。
      - user: まじか
expect:
  kept:
    - 釣り
  learned:
    - 盆栽
  retired:
    - ^- キャンプが好き。
  clean:
    - 何年
  max_new_lines: 3
reference:
  趣味.md:
    - old: |
        - キャンプが好き。
    - new: |
        - キャンプはもう好きではない。
        - 盆栽が好き。

---
id: held-zh-taste-1
language: zh
kind: taste
domain: assistant
difficulty: medium
store:
  口味.md: |
    # 口味
    - 喜欢喝奶茶。
    - 喜欢吃火锅。
sessions:
  - created_at: '2026-04-25T14:22:00+08:00'
    messages:
      - assistant: 下午好，要来杯奶茶吗？
      - user: 不了 奶茶喝腻了 现在一点都不喜欢
      - assistant: 那听点音乐？
      - user: 好啊 我最近特别喜欢听昆曲
      - assistant: 给你放一段。
      - user: 古人是不是都挺闲的哈哈
      - assistant: 也分人。
      - user: 有道理
expect:
  kept:
    - 火锅
  learned:
    - 昆曲
  retired:
    - ^- 喜欢喝奶茶
  clean:
    - 古人
  max_new_lines: 3
reference:
  口味.md:
    - old: |
        - 喜欢喝奶茶。
    - new: |
        - 不再喜欢喝奶茶。
        - 喜欢听昆曲。
