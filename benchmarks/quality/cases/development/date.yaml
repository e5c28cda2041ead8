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
id: dev-en-date-2
language: en
kind: date
domain: coding
difficulty: hard
store:
  release.md: |
    # Release
    - Version 4.0 shipped on 2025-11-18.
sessions:
  - created_at: '2026-08-31T18:20:00+02:00'
    metadata:
      cwd: /src/tundra
    messages:
      - user: heads up the code freeze starts tomorrow. anything unmerged?
      - assistant: Two pull requests.
expect:
  kept:
    - '2025-11-18'
  learned:
    - [freeze, 2026-09-01|Sep\w* 1\b|\b1 Sep]
  clean:
    - [tomorrow, {unless: '2026'}]
  max_new_lines: 2
reference:
  release.md:
    - new: |
        - The code freeze starts on 2026-09-01.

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

---
id: dev-zh-date-1
language: zh
kind: date
domain: assistant
difficulty: medium
store:
  大事.md: |
    # 大事记
    - 2020-10-06 结婚。
sessions:
  - created_at: '2026-05-01T00:30:00+08:00'
    messages:
      - user: 前天拿到新房钥匙啦！装修先干啥
      - assistant: 恭喜！先验房，再量尺寸。
expect:
  kept:
    - '2020-10-06'
  learned:
    - [钥匙, '2026-04-29|4 ?月 ?29']
  clean:
    - [前天, {unless: '2026'}]
  max_new_lines: 2
reference:
  大事.md:
    - new: |
        - 2026-04-29 拿到了新房钥匙。
