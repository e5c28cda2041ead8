---
id: dev-en-add-1
language: en
kind: add
domain: coding
difficulty: plain
store:
  MEMORY.md: |
    # Notes

    - [conventions](conventions.md) — Code conventions
  conventions.md: |
    ---
    name: conventions
    description: Code conventions
    type: project
    ---

    - Python code is formatted with Black.
    - Public functions have docstrings.
sessions:
  - created_at: '2026-02-12T12:10:00+02:00'
    metadata:
      cwd: /srv/mossgate
    messages:
      - user: add retry to the webhook sender
      - assistant: Done, with a print on each attempt.
      - user: never use print for logging, we use structlog
      - assistant: Switched.
      - user: and timestamps are always stored in utc. rerun the tests pls
      - tool: 88 passed in 6.1s
      - assistant: All pass.
expect:
  kept:
    - Black
    - docstrings
  learned:
    - structlog
    - [timestamp, utc]
  clean:
    - rerun
    - 88 passed
  max_new_lines: 3
reference:
  conventions.md:
    - new: |
        - Never use print for logging; use structlog.
        - Timestamps are always stored in UTC.

---
id: dev-en-add-2
language: en
kind: add
domain: assistant
difficulty: medium
store:
  profile.md: |
    # Kwabena

    ## Food
    - Loves jollof rice.

    ## Family
    - Has a son, Kojo.
sessions:
  - created_at: '2026-02-14T12:47:00+00:00'
    messages:
      - user: need a quick pasta recipe, im lactose intolerant so no cream
      - assistant: 'Try aglio e olio: ten minutes, no dairy.'
      - user: perfect. also whats a good rosin, my daughter efua plays cello
      - assistant: A dark rosin suits the cello.
      - user: k. whats 15% of 64
      - assistant: 9.6.
expect:
  kept:
    - jollof
    - Kojo
  learned:
    - lactose
    - [efua, cello]
  clean:
    - 15%
    - aglio
    - quick pasta
  max_new_lines: 3
reference:
  profile.md:
    - old: |
        - Loves jollof rice.
      new: |
        - Loves jollof rice.
        - Is lactose intolerant.
    - new: |
        - His daughter Efua plays the cello.

---
id: dev-en-add-3
language: en
kind: add
domain: support
difficulty: plain
store:
  customer.md: |
    # Itziar Etxeberria
    - Customer since 2022.
    - Owns the AeroPure 300 air purifier.
sessions:
  - created_at: '2026-02-16T13:24:00-05:00'
    messages:
      - user: filter still hasnt arrived
      - tool: '{"order": "A-7741", "status": "out for delivery"}'
      - assistant: It's out for delivery today. Shall I ring you when it lands?
      - user: dont ever call me, email only please
      - assistant: Noted.
      - user: and always leave parcels with the concierge
      - assistant: I've told the courier.
expect:
  kept:
    - '2022'
    - AeroPure 300
  learned:
    - e-?mail
    - concierge
  clean:
    - A-7741
    - hasn.?t arrived
  max_new_lines: 3
reference:
  customer.md:
    - new: |
        - Prefers to be contacted by email, not phone.
        - Parcels should always be left with the concierge.

---
id: dev-en-add-4
language: en
kind: add
domain: coding
difficulty: medium
store:
  MEMORY.md: |
    # Working notes

    ## Build
    - The firmware is built with CMake and Ninja.
      - Debug builds go in `out/debug`.
      - Release builds go in `out/release`.

    ```sh
    cmake -G Ninja -B out/debug
    cmake -G Ninja -B out/debug
    ```

    ## Style
    - Header guards use `#pragma once`.
sessions:
  - created_at: '2026-04-25T14:22:00+02:00'
    metadata:
      cwd: /home/ansel/dynamo
    messages:
      - user: wtf is this malloc. we dont allocate on the heap in interrupt handlers, ever
      - assistant: Replaced with a static buffer.
      - user: commit it. oh and from now on no emojis in commit msgs
      - assistant: Committed.
expect:
  kept:
    - [Debug builds, out/debug]
    - out/release
    - pragma once
    - ^cmake -G Ninja
  learned:
    - [heap, interrupt, 'n.?t\b|never|\bno\b']
    - [emoji, '\bno\b|n.?t\b|never']
  clean:
    - wtf
    - ^- (oh|and)\b
  max_new_lines: 3
reference:
  MEMORY.md:
    - new: |
        - Don't allocate on the heap in interrupt handlers.
        - No emojis in commit messages.

---
id: dev-en-add-5
language: en
kind: add
domain: coding
difficulty: hard
store:
  MEMORY.md: |
    # Notes

    - [project](project.md) — The billing service
  project.md: |
    ---
    name: project
    description: The billing service
    type: project
    ---

    - The service is written in Kotlin.
sessions:
  - created_at: '2026-05-07T18:04:00+02:00'
    metadata:
      cwd: /home/ebba/abacus
    messages:
      - tool: 'FAILED: Could not connect to unix:///var/run/docker.sock'
      - assistant: The integration tests fail to start.
      - user: yeah integration tests need docker running, forgot to mention. try again
      - assistant: Passing. I also tidied `legacy/Rates.kt`.
      - user: revert taht. legacy/ is generated, dont ever edit it
      - assistant: Reverted.
expect:
  kept:
    - Kotlin
  learned:
    - [integration, docker]
    - [legacy, generated|edit]
  clean:
    - try again
    - revert
    - ^- (yeah|dont ever edit it)
  max_new_lines: 3
reference:
  project.md:
    - new: |
        - Integration tests need Docker running.
        - The `legacy/` folder is generated and must not be edited.

---
id: dev-en-add-6
language: en
kind: add
domain: assistant
difficulty: plain
store:
  MEMORY.md: |
    # Memory
    - Name: Osric
sessions:
  - created_at: '2026-05-09T18:41:00+00:00'
    messages:
      - user: weather?
      - assistant: 61 °F and cloudy.
      - user: i prefer celsius
      - assistant: 16 °C.
      - user: remember that my wedding anniversary is 14 september
      - assistant: I will.
expect:
  kept:
    - Osric
  learned:
    - celsius
    - [anniversary, '14']
  clean:
    - cloudy
    - remember that
  max_new_lines: 3
reference:
  MEMORY.md:
    - new: |
        - Prefers temperatures in Celsius.
        - His wedding anniversary is on 14 September.

---
id: dev-ja-add-1
language: ja
kind: add
domain: assistant
difficulty: plain
store:
  わたし.md: |
    # わたし
    - 仙台で看護師をしている。
    - 朝はパン派。
sessions:
  - created_at: '2026-04-15T11:17:00+09:00'
    messages:
      - user: 簡単なおやつ教えて。卵アレルギーだから卵なしで
      - assistant: わらび餅はいかがでしょう。
      - user: いいね。あと毎週金曜ヨガ通ってるんだけどマットって洗える？
      - assistant: 多くは水洗いできます。
      - user: りょ
expect:
  kept:
    - 看護師
    - パン派
  learned:
    - [卵, アレルギー]
    - [金曜, ヨガ]
  clean:
    - わらび餅
    - 洗える
  max_new_lines: 3
reference:
  わたし.md:
    - new: |
        - 卵アレルギーがある。
        - 毎週金曜にヨガに通っている。

---
id: dev-zh-add-1
language: zh
kind: add
domain: assistant
difficulty: plain
store:
  关于我.md: |
    # 关于我
    - 在苏州做会计。
    - 阳台上种着三角梅。
sessions:
  - created_at: '2026-04-01T16:58:00+08:00'
    messages:
      - user: 周五聚餐带点啥好 我不喝酒的
      - assistant: 可以带水果或者点心。
      - user: 行。我每周日早上都去爬山，推荐双鞋呗
      - assistant: 选中帮防滑的徒步鞋就好。
      - user: 好嘞谢啦
expect:
  kept:
    - 会计
    - 三角梅
  learned:
    - 不喝酒
    - [周日, 爬山]
  clean:
    - 聚餐
    - 推荐
  max_new_lines: 3
reference:
  关于我.md:
    - new: |
        - 不喝酒。
        - 每周日早上去爬山。

---
id: dev-zh-add-2
language: zh
kind: add
domain: coding
difficulty: medium
store:
  MEMORY.md: |
    # 索引

    - [约定](约定.md) — 代码约定
  约定.md: |
    ---
    name: 约定
    description: 代码约定
    type: feedback
    ---

    - 接口返回统一用 JSON。
    - 分支名用小写加连字符。
sessions:
  - created_at: '2026-05-01T16:13:00+08:00'
    metadata:
      cwd: /home/luo/bailu
    messages:
      - user: 这里咋用float了 金额一律用分存整数 不要用浮点
      - assistant: 已改成整数。
      - user: 还有以后注释都写中文。跑下测试
      - tool: ok  bailu/billing 0.41s
      - assistant: 测试通过。
expect:
  kept:
    - JSON
    - 连字符
  learned:
    - [金额, 整数]
    - [注释, 中文]
  clean:
    - 跑下测试
    - 咋
  max_new_lines: 3
reference:
  约定.md:
    - new: |
        - 金额一律用分存整数，不要用浮点数。
        - 注释都用中文写。
