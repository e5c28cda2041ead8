---
id: held-en-add-1
language: en
kind: add
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Notes

    - [style](style.md) — House style
  style.md: |
    ---
    name: style
    description: House style
    type: feedback
    ---

    - Components are function components.
sessions:
  - created_at: '2026-02-12T12:10:00+02:00'
    metadata:
      cwd: /code/finch
    messages:
      - user: make a Badge component
      - assistant: Added, as a default export.
      - user: we always use named exports
      - assistant: Changed.
      - user: the label needs translating, our translations live in locales/
      - assistant: Added the key.
expect:
  kept:
    - function components
  learned:
    - named exports
    - locales
  clean:
    - Badge
  max_new_lines: 3
reference:
  style.md:
    - new: |
        - Always use named exports.
        - Translations live in `locales/`.

---
id: held-en-add-2
language: en
kind: add
domain: assistant
difficulty: medium
store:
  notes.md: |
    # Notes

    ## Work
    - Teaches geography.

    ## Home
    - Rents a flat above a florist.
sessions:
  - created_at: '2026-02-14T12:47:00+00:00'
    messages:
      - user: how do i get to the garden centre, i dont have a car
      - assistant: The 42 bus stops outside.
      - user: is it one of those dog friendly ones? im scared of dogs
      - assistant: Dogs aren't allowed indoors.
      - user: phew ok
expect:
  kept:
    - geography
    - florist
  learned:
    - [\bcar\b, 'n.?t\b|\bno\b']
    - [dogs, scared|afraid]
  clean:
    - garden centre
    - 42 bus
    - phew
  max_new_lines: 3
reference:
  notes.md:
    - new: |
        - Does not have a car.
        - Is scared of dogs.

---
id: held-en-add-3
language: en
kind: add
domain: support
difficulty: medium
store:
  MEMORY.md: |
    # Notes

    - [customer](customer.md) — About the customer
  customer.md: |
    ---
    name: customer
    description: About the customer
    type: user
    ---

    - Runs a bike repair shop.
sessions:
  - created_at: '2026-02-16T13:24:00-05:00'
    messages:
      - user: courier came monday again. we're closed on mondays!!
      - assistant: Apologies, I've rebooked it.
      - user: also every invoice needs a PO number on it or accounts wont pay. resend the last one
      - assistant: Resent.
expect:
  kept:
    - bike repair
  learned:
    - [closed, monday]
    - [invoice, \bPO\b]
  clean:
    - resend
  max_new_lines: 3
reference:
  customer.md:
    - new: |
        - The shop is closed on Mondays.
        - Every invoice needs a PO number.

---
id: held-ja-add-1
language: ja
kind: add
domain: support
difficulty: plain
store:
  顧客.md: |
    # 顧客：柊木様
    - 定期便を利用中。
sessions:
  - created_at: '2026-05-13T09:55:00+09:00'
    messages:
      - user: 連絡はいつもメールでお願いします
      - assistant: かしこまりました。
      - user: うちのマンション宅配ボックスないんですけど、再配達できます？
      - assistant: はい、承ります。
expect:
  kept:
    - 定期便
  learned:
    - メール
    - [宅配ボックス, ない|なし]
  clean:
    - できます
  max_new_lines: 3
reference:
  顧客.md:
    - new: |
        - 連絡はいつもメールを希望。
        - マンションに宅配ボックスがない。

---
id: held-ja-add-2
language: ja
kind: add
domain: coding
difficulty: medium
store:
  規約.md: |
    # 規約
    - 言語は TypeScript。
sessions:
  - created_at: '2026-05-15T10:32:00+09:00'
    metadata:
      cwd: /home/aoi/suzume
    messages:
      - user: anyは絶対使わないで。うちのルール
      - assistant: unknown に変えました。
      - user: あとテスト名は毎回日本語で。とりあえずビルド回して
      - assistant: 成功しました。
expect:
  kept:
    - TypeScript
  learned:
    - [any, ない|禁止]
    - [テスト名, 日本語]
  clean:
    - ビルド
  max_new_lines: 3
reference:
  規約.md:
    - new: |
        - any は使わない。
        - テスト名は日本語で書く。

---
id: held-zh-add-1
language: zh
kind: add
domain: assistant
difficulty: plain
store:
  我.md: |
    # 我
    - 在青岛当导游。
sessions:
  - created_at: '2026-04-15T11:17:00+08:00'
    messages:
      - user: 周末去哪玩好 我花粉过敏 别推荐公园
      - assistant: 可以去海底世界。
      - user: 行 我有个五岁的女儿 她要票吗
      - assistant: 一米二以下免票。
expect:
  kept:
    - 导游
  learned:
    - 花粉
    - [女儿, '五岁|5 ?岁']
  clean:
    - 去哪玩
    - 要票
  max_new_lines: 3
reference:
  我.md:
    - new: |
        - 对花粉过敏。
        - 有个五岁的女儿。
