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
