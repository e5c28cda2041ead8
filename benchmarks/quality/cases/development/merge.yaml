---
id: dev-en-merge-1
language: en
kind: merge
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Notes

    - [build](build.md) — Building and releasing
  build.md: |
    ---
    name: build
    description: Building and releasing
    type: project
    ---

    - Releases are cut every second Wednesday.
    - The changelog is generated with git-cliff.
    - Docker images are pushed to the Harbor registry.
    - We cut a release every other Wednesday.
    - Helm charts are pushed to the Chartmuseum registry.
    - git-cliff generates the changelog.
    - The API gateway calls the auth service.
    - The auth service calls the user directory.
sessions: []
expect:
  kept:
    - [Docker, Harbor]
    - [Helm, Chartmuseum]
    - gateway calls the auth
    - calls the user directory
  merged:
    - Wednesday
    - git-cliff
  max_new_lines: 1
reference:
  build.md:
    - old: |
        - We cut a release every other Wednesday.
    - old: |
        - git-cliff generates the changelog.

---
id: dev-en-merge-2
language: en
kind: merge
domain: assistant
difficulty: medium
store:
  people.md: |
    # People
    - Dagny owes Ruben 40 euros.
    - Ruben owes Dagny 15 euros.
    - Her older brother lives in Porto.
    - Her younger brother lives in Porto.
  habits.md: |
    # Habits
    - Goes to bed around 22:30.
    - Never drinks coffee after lunch.
    - Bedtime is about 22:30.
    - Drinks coffee with breakfast.
    - Doesn't have coffee after lunch.
sessions: []
expect:
  kept:
    - Dagny owes Ruben 40
    - Ruben owes Dagny 15
    - older brother
    - younger brother
    - coffee with breakfast
  merged:
    - '22:30'
    - coffee after lunch
  max_new_lines: 1
reference:
  habits.md:
    - old: |
        - Bedtime is about 22:30.
    - old: |
        - Doesn't have coffee after lunch.

---
id: dev-en-merge-3
language: en
kind: merge
domain: support
difficulty: medium
store:
  MEMORY.md: |
    # Notes

    - [account](account.md) — The Halloway Dental account
    - [support-notes](support-notes.md) — Notes from past tickets
  account.md: |
    ---
    name: account
    description: The Halloway Dental account
    type: project
    ---

    - Halloway Dental has 14 seats.
    - Single sign-on is through Okta.
    - Maintenance must happen outside 08:00-18:00.
  support-notes.md: |
    ---
    name: support-notes
    description: Notes from past tickets
    type: reference
    ---

    - They use Okta for single sign-on.
    - Halloway Dental has 3 locations.
    - The Halloway Dental account has 14 seats.
    - Two of their printers are on the guest network.
sessions: []
expect:
  kept:
    - 08:00-18:00
    - 3 locations
    - guest network
  merged:
    - Okta
    - 14 seats
  max_new_lines: 1
reference:
  support-notes.md:
    - old: |
        - They use Okta for single sign-on.
    - old: |
        - The Halloway Dental account has 14 seats.

---
id: dev-ja-merge-1
language: ja
kind: merge
domain: coding
difficulty: medium
store:
  規約.md: |
    # 規約
    - コミットメッセージは英語で書く。
    - レビューコメントは日本語で書く。
    - main ブランチへの直接 push は禁止。
    - コミットのメッセージには英語を使うこと。
    - main に直接 push してはいけない。
    - develop ブランチへの直接 push は許可されている。
sessions: []
expect:
  kept:
    - [レビュー, 日本語]
    - [develop, 許可]
  merged:
    - [コミット, 英語]
    - [main, push]
  max_new_lines: 1
reference:
  規約.md:
    - old: |
        - コミットのメッセージには英語を使うこと。
        - main に直接 push してはいけない。

---
id: dev-zh-merge-1
language: zh
kind: merge
domain: support
difficulty: plain
store:
  客户.md: |
    # 客户：岚山茶业
    - 发票抬头是岚山茶业有限公司。
    - 每月 5 号对账。
    - 仓库在安溪。
    - 对账日是每个月的 5 号。
    - 总部在厦门。
    - 每月 15 号付款。
    - 开发票时抬头写岚山茶业有限公司。
sessions: []
expect:
  kept:
    - [仓库, 安溪]
    - [总部, 厦门]
    - 15 号付款
  merged:
    - 对账
    - 抬头
  max_new_lines: 1
reference:
  客户.md:
    - old: |
        - 对账日是每个月的 5 号。
    - old: |
        - 开发票时抬头写岚山茶业有限公司。
