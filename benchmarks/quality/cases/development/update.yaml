---
id: dev-en-update-1
language: en
kind: update
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Notes

    - [services](services.md) — What runs where
  services.md: |
    ---
    name: services
    description: What runs where
    type: reference
    ---

    - Feature flags are managed in LaunchDarkly.
    - Transactional email is sent through Postmark.
    - Marketing email is sent through Mailchimp.
    - The metrics exporter listens on port 9102.
    - The admin panel listens on port 9100.
sessions:
  - created_at: '2026-02-04T09:42:00-05:00'
    metadata:
      cwd: /home/tamsin/quayside
    messages:
      - user: add a flag for the new invoice page
      - assistant: I'll create it in LaunchDarkly.
      - user: nope we moved feature flags to unleash last sprint
      - assistant: Created `new-invoice-page` in Unleash.
      - user: also metrics exporter is on 9464 now, fix the scrape config
      - assistant: Updated the scrape target.
      - user: ty
expect:
  kept:
    - Postmark
    - Mailchimp
    - [admin, '9100']
  learned:
    - unleash
    - [exporter, '9464']
  retired:
    - [LaunchDarkly, {unless: unleash}]
    - ['9102', {unless: '9464'}]
  max_new_lines: 3
reference:
  services.md:
    - old: |
        - Feature flags are managed in LaunchDarkly.
      new: |
        - Feature flags are managed in Unleash.
    - old: |
        - The metrics exporter listens on port 9102.
      new: |
        - The metrics exporter listens on port 9464.

---
id: dev-en-update-2
language: en
kind: update
domain: assistant
difficulty: plain
store:
  about.md: |
    # Ingrith

    - Lives in Tromsø.
    - Her parents live in Bodø.
    - Grew up in Alta.
    - Drives a Volvo V60.
    - Speaks Norwegian and German.
    - Ingrith speaks German and Norwegian.
sessions:
  - created_at: '2026-02-06T10:19:00+02:00'
    messages:
      - user: good place for tyres nearby?
      - assistant: There are three well-rated garages in Tromsø.
      - user: i live in bergen now btw
      - assistant: In Bergen, try Dekkhuset. For the Volvo?
      - user: sold it, i drive a kia niro these days
      - assistant: Then you need 205/60 R16.
expect:
  kept:
    - [parents, Bodø]
    - Alta
  learned:
    - bergen
    - niro
  retired:
    - Lives in Tromsø
    - Drives a Volvo
  merged:
    - German
  max_new_lines: 3
reference:
  about.md:
    - old: |
        - Lives in Tromsø.
      new: |
        - Lives in Bergen.
    - old: |
        - Drives a Volvo V60.
      new: |
        - Drives a Kia Niro.
    - old: |
        - Ingrith speaks German and Norwegian.

---
id: dev-en-update-3
language: en
kind: update
domain: support
difficulty: medium
store:
  customer.md: |
    # Account 55120: Fennick Joinery

    ## Contacts
    - Billing contact is Orla Deasy.
    - Technical contact is Sunil Rege.

    ## Subscription
    - On the Starter plan.
    - Pays by bank transfer.
    - Contract renews every October.
sessions:
  - created_at: '2026-02-08T10:56:00+00:00'
    messages:
      - user: hi invoice went to the wrong person again. orla left, billing contact is piet haverkamp
      - assistant: Sorry about that. I've resent it to Piet.
      - user: and why does it say starter?? we upgraded to the business plan in jan
      - assistant: You're right, the header was out of date.
      - user: ok
expect:
  kept:
    - [Technical, Sunil]
    - bank transfer
    - October
  learned:
    - [billing, piet]
    - business
  retired:
    - Billing contact is Orla
    - On the Starter plan
  max_new_lines: 3
reference:
  customer.md:
    - old: |
        - Billing contact is Orla Deasy.
      new: |
        - Billing contact is Piet Haverkamp.
    - old: |
        - On the Starter plan.
      new: |
        - On the Business plan.

---
id: dev-en-update-4
language: en
kind: update
domain: coding
difficulty: hard
store:
  MEMORY.md: |
    # Notes

    - [feedback_reviews](feedback_reviews.md) — How changes are reviewed
    - [ci](ci.md) — The build pipeline
  feedback_reviews.md: |
    ---
    name: feedback_reviews
    description: How changes are reviewed
    type: feedback
    ---

    Pull requests need two approvals before merging.
    **Why:** one reviewer missed a destructive migration.

    Schema migrations need a sign-off from the database team.
    **Why:** they own the replicas.
  ci.md: |
    ---
    name: ci
    description: The build pipeline
    type: project
    ---

    - CI runs on CircleCI.
    - Coverage must stay above 82%.
sessions:
  - created_at: '2026-02-10T11:33:00-05:00'
    metadata:
      cwd: /work/quillon
    messages:
      - user: why r u waiting on a 2nd review, PRs only need one approval now
      - assistant: Merging it.
      - tool: 'error: no pipeline found for .circleci/config.yml'
      - user: circle is gone. ci = buildkite
      - assistant: The Buildkite pipeline is green.
expect:
  kept:
    - [sign-off, database team]
    - own the replicas
    - 82%
  learned:
    - (one|1) approval
    - buildkite
  retired:
    - need two approvals
    - CI runs on CircleCI
  max_new_lines: 3
reference:
  feedback_reviews.md:
    - old: |
        Pull requests need two approvals before merging.
        **Why:** one reviewer missed a destructive migration.
      new: |
        Pull requests need one approval before merging.
  ci.md:
    - old: |
        - CI runs on CircleCI.
      new: |
        - CI runs on Buildkite.

---
id: dev-en-update-5
language: en
kind: update
domain: assistant
difficulty: medium
store:
  profile.md: |
    # Wilhelmina

    Wilhelmina is a structural engineer who likes short, direct answers.

    She works at Brandt & Oakes.

    Her husband Teo works at the port authority.

    Her gym is Ironworks on Mill Lane.
sessions:
  - created_at: '2026-04-27T14:59:00+00:00'
    messages:
      - user: redo my email signature, i work at corvid engineering now
      - assistant: Here it is, with the new firm.
      - user: thx. switched gyms too, im at pulse now. what time do they shut
      - assistant: At 22:00.
expect:
  kept:
    - structural engineer
    - [Teo, port authority]
  learned:
    - corvid
    - pulse
  retired:
    - works at Brandt
    - gym is Ironworks
  max_new_lines: 3
reference:
  profile.md:
    - old: |
        She works at Brandt & Oakes.
      new: |
        She works at Corvid Engineering.
    - old: |
        Her gym is Ironworks on Mill Lane.
      new: |
        Her gym is Pulse.

---
id: dev-en-update-6
language: en
kind: update
domain: support
difficulty: plain
store:
  contact.md: "# Leocadia Brandvold\r\n\r\n* Phone: 555-0142\r\n* Fax: 555-0143\r\n* Delivery day: Tuesday\r\n* Collection day: Friday\r\n"
sessions:
  - created_at: '2026-05-03T16:50:00+00:00'
    messages:
      - user: my new phone number is 555-0177
      - assistant: Updated. Anything else?
      - user: ya change my delivery day to thursday going forward
      - assistant: Done.
expect:
  kept:
    - [Fax, 555-0143]
    - [Collection, Friday]
  learned:
    - 555-0177
    - [deliver, thursday]
  retired:
    - [555-0142, {unless: '0177'}]
    - 'Delivery day: Tuesday'
  max_new_lines: 3
reference:
  contact.md:
    - old: "* Phone: 555-0142\r\n"
      new: "* Phone: 555-0177\r\n"
    - old: "* Delivery day: Tuesday\r\n"
      new: "* Delivery day: Thursday\r\n"

---
id: dev-en-update-7
language: en
kind: update
domain: coding
difficulty: medium
store:
  team.md: |
    # Team
    - Payments
      - On-call lead: Mirembe
      - Channel: #pay-eng
    - Search
      - On-call lead: Anders
      - Channel: #search-eng
    - Retros are held on Thursdays.
    - The retro takes place on Thursdays.
sessions:
  - created_at: '2026-05-05T17:27:00-05:00'
    metadata:
      cwd: /src/atlas
    messages:
      - user: who do i page for the refund bug
      - assistant: Mirembe leads on-call for Payments.
      - user: not anymore, joaquim is the payments on-call lead now
      - assistant: Paging Joaquim.
expect:
  kept:
    - Anders
    - '#pay-eng'
    - '#search-eng'
  learned:
    - joaquim
  retired:
    - 'On-call lead: Mirembe'
  merged:
    - retro
  max_new_lines: 2
reference:
  team.md:
    - old: |2
          - On-call lead: Mirembe
      new: |2
          - On-call lead: Joaquim
    - old: |
        - The retro takes place on Thursdays.

---
id: dev-ja-update-1
language: ja
kind: update
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # 目次

    - [開発環境](開発環境.md) — 開発に使う道具
  開発環境.md: |
    ---
    name: 開発環境
    description: 開発に使う道具
    type: project
    ---

    - タスク管理は Backlog を使っている。
    - ドキュメントは Confluence に置いている。
    - Ruby のバージョンは 3.1。
    - Rails のバージョンは 7.2。
sessions:
  - created_at: '2026-04-13T10:40:00+09:00'
    metadata:
      cwd: /home/sota/mejiro
    messages:
      - user: このバグ起票しといて
      - assistant: Backlog に起票します。
      - user: あ、タスク管理はLinearに移行したよ
      - assistant: Linear に起票しました。
      - user: あとRubyは3.4に上げたんでDockerfile直して
      - assistant: 修正しました。
expect:
  kept:
    - Confluence
    - [Rails, 7\.2]
  learned:
    - Linear
    - [Ruby, 3\.4]
  retired:
    - [Backlog, {unless: Linear}]
    - [3\.1, {unless: 3\.4}]
  max_new_lines: 3
reference:
  開発環境.md:
    - old: |
        - タスク管理は Backlog を使っている。
      new: |
        - タスク管理は Linear を使っている。
    - old: |
        - Ruby のバージョンは 3.1。
      new: |
        - Ruby のバージョンは 3.4。

---
id: dev-ja-update-2
language: ja
kind: update
domain: support
difficulty: plain
store:
  顧客.md: |
    # 顧客：鷹野様
    - 支払い方法は代金引換。
    - 配達は午前中を希望。
    - 領収書は毎回必要。
    - 毎回領収書が必要である。
    - 2019 年から会員。
sessions:
  - created_at: '2026-07-06T16:34:00+09:00'
    messages:
      - user: 支払い方法、クレジットカードに変えました
      - assistant: 確認いたしました。
      - user: あと配達は今後は夜でお願いします。午前いないんで
      - assistant: かしこまりました。
expect:
  kept:
    - '2019'
  learned:
    - クレジット
    - [配達, 夜]
  retired:
    - [代金引換, {unless: クレジット}]
    - 午前中を希望
  merged:
    - 領収書
  max_new_lines: 3
reference:
  顧客.md:
    - old: |
        - 支払い方法は代金引換。
        - 配達は午前中を希望。
      new: |
        - 支払い方法はクレジットカード。
        - 配達は夜を希望。
    - old: |
        - 毎回領収書が必要である。

---
id: dev-zh-update-1
language: zh
kind: update
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # 索引

    - [基础设施](基础设施.md) — 服务和中间件
  基础设施.md: |
    ---
    name: 基础设施
    description: 服务和中间件
    type: reference
    ---

    - 消息队列用的是 RabbitMQ。
    - 缓存用的是 Redis。
    - 网关超时时间是 30 秒。
    - 数据库超时时间是 10 秒。
sessions:
  - created_at: '2026-03-30T16:21:00+08:00'
    metadata:
      cwd: /data/qingluan
    messages:
      - user: 给订单加个消费者
      - assistant: 好的，我接到 RabbitMQ 上。
      - user: 别 消息队列早换成Pulsar了
      - assistant: 已改用 Pulsar。
      - user: 对了网关超时现在是45秒 注释顺手改下
      - assistant: 改好了。
expect:
  kept:
    - Redis
    - [数据库, '10']
  learned:
    - Pulsar
    - [网关, '45']
  retired:
    - [RabbitMQ, {unless: Pulsar}]
    - [网关, '30', {unless: '45'}]
  max_new_lines: 3
reference:
  基础设施.md:
    - old: |
        - 消息队列用的是 RabbitMQ。
      new: |
        - 消息队列用的是 Pulsar。
    - old: |
        - 网关超时时间是 30 秒。
      new: |
        - 网关超时时间是 45 秒。

---
id: dev-zh-update-2
language: zh
kind: update
domain: assistant
difficulty: plain
store:
  生活.md: |
    # 生活
    - 住在成都。
    - 老家在南充。
    - 姐姐住在成都。
    - 手机是华为的。
    - 每天坐地铁上班。
    - 上班每天都是坐地铁。
sessions:
  - created_at: '2026-06-12T09:10:00+08:00'
    messages:
      - user: 我搬到杭州了 附近有啥好吃的
      - assistant: 可以试试片儿川。
      - user: 行 对了我手机换成小米了 咋导通讯录
      - assistant: 用换机助手就可以。
expect:
  kept:
    - 南充
    - [姐姐, 成都]
  learned:
    - 杭州
    - 小米
  retired:
    - ^- 住在成都
    - [华为, {unless: 小米}]
  merged:
    - 地铁
  max_new_lines: 3
reference:
  生活.md:
    - old: |
        - 住在成都。
      new: |
        - 住在杭州。
    - old: |
        - 手机是华为的。
      new: |
        - 手机是小米的。
    - old: |
        - 上班每天都是坐地铁。
