---
id: dev-en-taste-1
language: en
kind: taste
domain: assistant
difficulty: medium
store:
  preferences.md: |
    # Preferences

    ## Music
    - Likes bossa nova.
    - Likes Delta blues.

    ## Films
    - Likes heist films.
    - Dislikes musicals.
    - Dislikes westerns.
sessions:
  - created_at: '2026-03-26T15:07:00+02:00'
    messages:
      - assistant: Evening! How was the day?
      - user: long lol. did u know octopuses have three hearts
      - assistant: I did! Two of them serve the gills.
      - user: wild. anyway put some music on
      - assistant: Some bossa nova?
      - user: honestly ive gone off bossa nova, heard it way too much
      - assistant: What do you fancy instead?
      - user: really into ethiopian jazz lately
      - assistant: Queued. A film later?
      - user: maybe. funny thing, i used to hate westerns but now i love them
      - assistant: Tastes change! Any idea why?
      - user: no clue. do you think people get more patient as they age?
      - assistant: Many do.
      - user: hm makes sense. ok night
expect:
  kept:
    - Delta blues
    - heist
    - Dislikes musicals
  learned:
    - ethiopian jazz
    - westerns
  retired:
    - ^- Likes bossa nova
    - Dislikes westerns
  clean:
    - octopus
    - patient
  max_new_lines: 4
reference:
  preferences.md:
    - old: |
        - Likes bossa nova.
    - old: |
        - Likes Delta blues.
      new: |
        - Likes Delta blues.
        - No longer likes bossa nova.
        - Likes Ethiopian jazz.
    - old: |
        - Dislikes westerns.
      new: |
        - Likes westerns.

---
id: dev-en-taste-2
language: en
kind: taste
domain: assistant
difficulty: hard
store:
  likes.md: |
    # Likes and dislikes
    - Enjoys the novels of Hilary Mantel.
    - Enjoys the novels of Ursula Le Guin.
    - Likes beach holidays.
    - Likes city breaks.
    - Dislikes cruises.
sessions:
  - created_at: '2026-06-06T17:19:00+02:00'
    messages:
      - assistant: Hello again. Anything on your mind?
      - user: just procrastinating tbh. why do cats knead blankets
      - assistant: It's a habit left over from kittenhood.
      - user: cute. That must be why they look so blissed out.
      - assistant: Very likely. Reading anything?
      - user: Speaking of which, Hilary Mantel doesn't really do it for me anymore.
      - assistant: That happens. Any trips planned?
      - user: not yet. i used to be a beach holiday person but these days i much prefer the mountains
      - assistant: The Dolomites are lovely in June.
      - user: It's interesting how tourism changes small villages.
      - assistant: It brings both money and strain.
      - user: true true. oh and ive been loving agnès varda's films
      - assistant: Her documentaries are a delight.
      - user: ok back to work
expect:
  kept:
    - Le Guin
    - city breaks
    - Dislikes cruises
  learned:
    - mountain
    - varda
  retired:
    - ^- Enjoys the novels of Hilary
    - ^- Likes beach holidays
  clean:
    - knead
    - blissed
    - tourism
    - Speaking of which
  max_new_lines: 4
reference:
  likes.md:
    - old: |
        - Enjoys the novels of Hilary Mantel.
    - old: |
        - Likes beach holidays.
    - new: |
        - No longer enjoys Hilary Mantel's novels.
        - Prefers mountain holidays to beach holidays.
        - Likes the films of Agnès Varda.

---
id: dev-ja-taste-1
language: ja
kind: taste
domain: assistant
difficulty: medium
store:
  好み.md: |
    # 好み
    - ホラー映画が好き。
    - ミステリー小説が好き。
    - 温泉旅行が好き。
sessions:
  - created_at: '2026-07-16T09:39:00+09:00'
    messages:
      - assistant: こんばんは。週末はいかがでしたか。
      - user: ずっとごろごろしてたw
      - assistant: ホラー映画でも観ましたか。
      - user: いやホラー映画はもう飽きちゃった
      - assistant: そうでしたか。最近は何を？
      - user: 最近は落語にハマってる
      - assistant: 寄席に行くのも楽しいですよ。
      - user: 昔の人ってどうやって噺を覚えたんだろうね
      - assistant: 師匠からの口伝だそうです。
      - user: へーすご。じゃおやすみ
expect:
  kept:
    - ミステリー
    - 温泉
  learned:
    - 落語
  retired:
    - ^- ホラー映画が好き。
  clean:
    - ごろごろ
    - 昔の人
  max_new_lines: 3
reference:
  好み.md:
    - old: |
        - ホラー映画が好き。
    - new: |
        - ホラー映画はもう好きではない。
        - 落語が好き。

---
id: dev-zh-taste-1
language: zh
kind: taste
domain: assistant
difficulty: medium
store:
  喜好.md: |
    # 喜好

    ## 阅读
    - 喜欢看武侠小说。
    - 喜欢看历史传记。

    ## 运动
    - 喜欢骑车。
sessions:
  - created_at: '2026-04-11T10:03:00+08:00'
    messages:
      - assistant: 晚上好，今天过得怎么样？
      - user: 还行吧 地铁挤死了
      - assistant: 辛苦了，要不要看本武侠放松一下？
      - user: 武侠小说我现在不爱看了，套路都一样
      - assistant: 那最近喜欢什么？
      - user: 最近迷上科幻小说了
      - assistant: 可以从短篇集读起。
      - user: 你说人类以后真能住火星吗
      - assistant: 还有很多难题要解决。
      - user: 也是 睡了睡了
expect:
  kept:
    - 历史传记
    - 骑车
  learned:
    - 科幻
  retired:
    - ^- 喜欢看武侠小说
  clean:
    - 火星
    - 地铁
  max_new_lines: 3
reference:
  喜好.md:
    - old: |
        - 喜欢看武侠小说。
    - old: |
        - 喜欢看历史传记。
      new: |
        - 喜欢看历史传记。
        - 不再喜欢看武侠小说。
        - 喜欢看科幻小说。
