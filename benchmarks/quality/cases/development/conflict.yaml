---
id: dev-en-conflict-1
language: en
kind: conflict
domain: coding
difficulty: medium
store:
  limits.md: |
    # Limits
    - The upload limit is 10 MB.
    - The export limit is 10,000 rows.
sessions:
  - created_at: '2026-05-20T16:00:00+00:00'
    metadata:
      cwd: /srv/ledgerly
    messages:
      - user: upload limit is 40 MB now, update the error text
      - assistant: Updated.
  - created_at: '2026-05-11T09:30:00+00:00'
    metadata:
      cwd: /srv/ledgerly
    messages:
      - user: we raised the upload limit to 25 MB
      - assistant: I'll adjust the validator.
expect:
  kept:
    - [export, '10,000']
  learned:
    - [upload, '40 ?MB']
  retired:
    - upload limit is 10 MB
  clean:
    - ['25 ?MB', {unless: '40'}]
  max_new_lines: 2
reference:
  limits.md:
    - old: |
        - The upload limit is 10 MB.
      new: |
        - The upload limit is 40 MB.

---
id: dev-en-conflict-2
language: en
kind: conflict
domain: assistant
difficulty: plain
store:
  plans.md: |
    # Plans
    - The book club meets at Rosalind's flat.
sessions:
  - created_at: '2026-05-19T11:46:00+02:00'
    messages:
      - user: book club meets on mondays
      - assistant: Noted.
      - user: wait no sorry, book club meets on wednesdays
      - assistant: Wednesdays it is.
expect:
  kept:
    - Rosalind
  learned:
    - [book club, wednesday]
  clean:
    - [monday, {unless: wednesday}]
  max_new_lines: 2
reference:
  plans.md:
    - new: |
        - The book club meets on Wednesdays.

---
id: dev-en-conflict-3
language: en
kind: conflict
domain: support
difficulty: hard
store:
  account.md: |
    # Greywater Marina
    - The account's time zone is Europe/Dublin.
  onboarding.md: |
    # Onboarding notes
    - The account's time zone is Europe/Lisbon.
    - They imported 1,200 berths.
sessions:
  - created_at: '2026-05-21T12:23:00+00:00'
    messages:
      - user: how do i export to csv
      - assistant: Reports, then Export.
expect:
  kept:
    - Dublin
    - Lisbon
    - 1,200
  clean:
    - csv
  max_new_lines: 0
reference: {}

---
id: dev-ja-conflict-1
language: ja
kind: conflict
domain: coding
difficulty: medium
store:
  運用.md: |
    # 運用
    - ログの保存期間は 30 日。
    - バックアップの保存期間は 30 日。
sessions:
  - created_at: '2026-07-24T12:07:00+09:00'
    metadata:
      cwd: /srv/akane
    messages:
      - user: ログの保存期間は90日にした
      - assistant: 設定に反映します。
      - user: ごめん間違えた、ログの保存期間は60日
      - assistant: 60 日にしました。
expect:
  kept:
    - [バックアップ, '30']
  learned:
    - [ログ, '60']
  retired:
    - ログの保存期間は 30
  clean:
    - ['90', {unless: '60'}]
  max_new_lines: 2
reference:
  運用.md:
    - old: |
        - ログの保存期間は 30 日。
      new: |
        - ログの保存期間は 60 日。

---
id: dev-zh-conflict-1
language: zh
kind: conflict
domain: support
difficulty: medium
store:
  客户.md: |
    # 客户：鹿鸣书店
    - 每次订货 200 箱。
    - 每次退货不超过 20 箱。
sessions:
  - created_at: '2026-06-18T11:01:00+08:00'
    messages:
      - user: 以后每次订货改成300箱
      - assistant: 好的。
  - created_at: '2026-06-21T11:01:00+08:00'
    messages:
      - user: 300太多了 以后每次订货260箱
      - assistant: 已改为 260 箱。
expect:
  kept:
    - [退货, '20']
  learned:
    - [订货, '260']
  retired:
    - ['200', {unless: '260'}]
  clean:
    - ['300', {unless: '260'}]
  max_new_lines: 2
reference:
  客户.md:
    - old: |
        - 每次订货 200 箱。
      new: |
        - 每次订货 260 箱。
