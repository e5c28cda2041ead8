---
id: dev-en-date-1
language: en
kind: date
domain: assistant
difficulty: medium
store:
  home.md: |
    # Home
    - The boiler is a Vaillant.
    - The roof was repaired on 2023-06-02.
sessions:
  - created_at: '2026-03-10T23:40:00-08:00'
    messages:
      - user: for the record the boiler was serviced yesterday. how often is it needed
      - assistant: Once a year.
expect:
  kept:
    - Vaillant
    - '2023-06-02'
  learned:
    - [boiler, 2026-03-09|March 9|9 March]
  clean:
    - [yesterday, {unless: '2026'}]
    - serviced on 2026-03-10
  max_new_lines: 2
reference:
  home.md:
    - new: |
        - The boiler was serviced on 2026-03-09.

---
id: dev-ja-date-1
language: ja
kind: date
domain: support
difficulty: medium
store:
  顧客.md: |
    # 顧客：有限会社ひばり工房
    - 初回契約は 2021-04-01。
    - 担当は真壁さん。
sessions:
  - created_at: '2026-07-01T08:10:00+09:00'
    messages:
      - user: 昨日、新しい複合機を導入しました。ドライバどこですか
      - assistant: サポートページの「ダウンロード」にございます。
expect:
  kept:
    - '2021-04-01'
    - 真壁
  learned:
    - [複合機, '2026-06-30|6 ?月 ?30']
  clean:
    - [昨日, {unless: '2026'}]
  max_new_lines: 2
reference:
  顧客.md:
    - new: |
        - 2026-06-30 に新しい複合機を導入した。
