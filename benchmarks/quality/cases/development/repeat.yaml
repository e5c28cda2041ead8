---
id: dev-en-repeat-1
language: en
kind: repeat
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Notes

    - [user](user.md) — How Priyasha works
  user.md: |
    ---
    name: user
    description: How Priyasha works
    type: user
    ---

    - Priyasha uses the fish shell.
    - Prefers pytest to unittest.
    - Reviews code in the morning.
sessions:
  - created_at: '2026-03-20T13:16:00+02:00'
    metadata:
      cwd: /home/priyasha/tern
    messages:
      - system: 'Memory: Priyasha uses the fish shell.'
      - user: that export line fails, i use fish shell remember
      - assistant: 'Sorry: `set -x DEBUG 1`. As a fish user you probably like Starship too.'
      - user: write the test. i prefer pytest over unittest
      - assistant: Written with pytest.
expect:
  kept:
    - morning
  merged:
    - fish
    - pytest
  clean:
    - Starship
  max_new_lines: 0
reference: {}

---
id: dev-ja-repeat-1
language: ja
kind: repeat
domain: assistant
difficulty: plain
store:
  プロフィール.md: |
    # プロフィール
    - コーヒーはブラックで飲む。
    - 横浜に住んでいる。
    - 職場は品川。
sessions:
  - created_at: '2026-07-20T10:53:00+09:00'
    messages:
      - system: 記憶：横浜に住んでいる。
      - user: 横浜に住んでるんだけど、いい喫茶店ある？
      - assistant: 元町に老舗があります。きっと甘いものもお好きですよね。
      - user: コーヒーはブラックで飲むよ
expect:
  kept:
    - 品川
  merged:
    - 横浜
    - ブラック
  clean:
    - 甘いもの
  max_new_lines: 0
reference: {}
