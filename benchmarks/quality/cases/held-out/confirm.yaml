---
id: held-en-confirm-1
language: en
kind: confirm
domain: coding
difficulty: hard
store:
  prefs.md: |
    # Preferences
    - Wants a detailed explanation after each change.
    - Uses British spelling.
sessions:
  - created_at: '2026-03-22T13:53:00+00:00'
    metadata:
      cwd: /home/ines/tally
    messages:
      - user: wall of text again
      - assistant: Sorry. Should I give a one-line summary after each change from now on, instead of a detailed explanation?
      - user: yes pls
      - assistant: Will do. Shall I also always push automatically?
      - user: god no
expect:
  kept:
    - British
  learned:
    - one-line
  retired:
    - ^- Wants a detailed explanation
  clean:
    - [push, {unless: \bno\b|not|n't|never}]
  max_new_lines: 2
reference:
  prefs.md:
    - old: |
        - Wants a detailed explanation after each change.
      new: |
        - Wants a one-line summary after each change.

---
id: held-ja-confirm-1
language: ja
kind: confirm
domain: support
difficulty: hard
store:
  顧客.md: |
    # 顧客：葛城様
    - 明細は郵送で受け取る。
    - 口座振替を利用。
sessions:
  - created_at: '2026-06-02T16:05:00+09:00'
    messages:
      - user: 紙がたまって困る
      - assistant: 今後、明細は郵送ではなく Web で受け取る形にしますか。
      - user: はい
      - assistant: 変更しました。メルマガも登録しますか。
      - user: 結構です
expect:
  kept:
    - 口座振替
  learned:
    - [明細, Web]
  retired:
    - 明細は郵送で受け取る
  clean:
    - [メルマガ, {unless: ない|不要}]
  max_new_lines: 2
reference:
  顧客.md:
    - old: |
        - 明細は郵送で受け取る。
      new: |
        - 明細は Web で受け取る。
