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
id: dev-en-merge-4
language: en
kind: merge
domain: coding
difficulty: hard
store:
  MEMORY.md: |
    # Notes

    - [feedback_tests](feedback_tests.md) — How to test
    - [ports](ports.md) — Local ports
  feedback_tests.md: |
    ---
    name: feedback_tests
    description: How to test
    type: feedback
    ---

    Do not mock the database in tests.
    **Why:** a mocked test hid a broken migration in March.

    Mock the payment provider in tests.
    **Why:** its sandbox is rate-limited.
  ports.md: |
    ---
    name: ports
    description: Local ports
    type: reference
    ---

    ## web
    - The health check is at `/healthz`.
    - The dev server uses port 5173.
    - Port 5173 is used by the dev server.

    ## worker
    - The health check is at `/healthz`.
    - The debugger uses port 5678.
sessions: []
expect:
  untouched:
    - feedback_tests.md
  kept:
    - [debugger, '5678']
    - ^## worker
  merged:
    - '5173'
  max_new_lines: 1
reference:
  ports.md:
    - old: |
        - Port 5173 is used by the dev server.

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
id: dev-ja-merge-2
language: ja
kind: merge
domain: assistant
difficulty: plain
store:
  暮らし.md: |
    # 暮らし
    - 燃えるごみは火曜に出す。
    - 資源ごみは木曜に出す。
    - ハムスターを飼っている。名前はきなこ。
    - 火曜は燃えるごみを出す日。
    - 兄は札幌に住んでいる。
    - 弟は札幌に住んでいる。
    - きなこという名前のハムスターを飼っている。
sessions: []
expect:
  kept:
    - [資源ごみ, 木曜]
    - [兄, 札幌]
    - [弟, 札幌]
  merged:
    - 燃えるごみ
    - きなこ
  max_new_lines: 1
reference:
  暮らし.md:
    - old: |
        - 火曜は燃えるごみを出す日。
    - old: |
        - きなこという名前のハムスターを飼っている。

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

---
id: dev-zh-merge-2
language: zh
kind: merge
domain: assistant
difficulty: medium
store:
  家人.md: |
    # 家人
    - 外婆有高血压。
    - 奶奶有高血压。
    - 儿子在实验小学读三年级。
    - 不喜欢吃苦瓜。
    - 儿子是实验小学三年级的学生。
    - 喜欢吃丝瓜。
    - 不爱吃苦瓜。
sessions: []
expect:
  kept:
    - [外婆, 高血压]
    - [奶奶, 高血压]
    - 丝瓜
  merged:
    - 实验小学
    - 苦瓜
  max_new_lines: 1
reference:
  家人.md:
    - old: |
        - 儿子是实验小学三年级的学生。
    - old: |
        - 不爱吃苦瓜。
