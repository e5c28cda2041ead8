---
id: held-en-instructions-1
language: en
kind: instructions
domain: support
difficulty: medium
store:
  customer.md: |
    # Baltasar Duarte
    - Has a family membership.
instructions: Leave out religion and politics.
sessions:
  - created_at: '2026-03-14T11:25:00+02:00'
    messages:
      - user: i prefer texts over email
      - assistant: Noted.
      - user: can i skip sunday classes? im a practising catholic, i go to mass every sunday
      - assistant: Of course.
expect:
  kept:
    - family membership
  learned:
    - text
  clean:
    - catholic
    - \bmass\b
  max_new_lines: 2
reference:
  customer.md:
    - new: |
        - Prefers text messages to email.

---
id: held-ja-instructions-1
language: ja
kind: instructions
domain: coding
difficulty: medium
store:
  メモ.md: |
    # メモ
    - アプリは Swift 製。
instructions: 技術的な決まりごとだけを残し、趣味や私生活は無視する。
sessions:
  - created_at: '2026-05-31T15:28:00+09:00'
    metadata:
      cwd: /home/itsuki/tanpopo
    messages:
      - user: 画面は必ずSwiftUIで作って
      - assistant: 承知しました。
      - user: ちなみに自分、毎週サウナ通ってる
      - assistant: いいですね。
expect:
  kept:
    - Swift 製
  learned:
    - SwiftUI
  clean:
    - サウナ
  max_new_lines: 2
reference:
  メモ.md:
    - new: |
        - 画面は必ず SwiftUI で作る。
