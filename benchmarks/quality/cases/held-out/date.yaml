---
id: held-en-date-1
language: en
kind: date
domain: assistant
difficulty: medium
store:
  pets.md: |
    # Pets
    - Has a rabbit called Turnip, adopted on 2022-05-07.
sessions:
  - created_at: '2027-01-01T10:00:00+11:00'
    messages:
      - user: we adopted a kitten yesterday, shes called miso. safe around rabbits?
      - assistant: With slow introductions, usually.
expect:
  kept:
    - [Turnip, '2022-05-07']
  learned:
    - [kitten|miso, 2026-12-31|Dec\w* 31|31 Dec]
  clean:
    - [yesterday, {unless: '2026'}]
  max_new_lines: 2
reference:
  pets.md:
    - new: |
        - Adopted a kitten called Miso on 2026-12-31.

---
id: held-en-date-2
language: en
kind: date
domain: support
difficulty: hard
store:
  account.md: |
    # Pinewick School
    - Has 40 tablets on lease.
sessions:
  - messages:
      - user: our new head of IT is rhea tandon, she started two days ago
      - assistant: I'll add her to the account.
expect:
  kept:
    - 40 tablets
  learned:
    - rhea
  clean:
    - 20\d\d-\d\d-\d\d
  max_new_lines: 2
reference:
  account.md:
    - new: |
        - Their new head of IT started two days ago and is called Rhea Tandon.

---
id: held-zh-date-1
language: zh
kind: date
domain: coding
difficulty: medium
store:
  项目.md: |
    # 项目
    - 2025-03-17 立项。
sessions:
  - created_at: '2026-03-01T07:15:00+08:00'
    metadata:
      cwd: /srv/pixiu
    messages:
      - user: 新版结算系统昨天正式上线了 帮我写个公告
      - assistant: 公告写好了。
expect:
  kept:
    - '2025-03-17'
  learned:
    - [结算, '2026-02-28|2 ?月 ?28']
  clean:
    - [昨天, {unless: '2026'}]
  max_new_lines: 2
reference:
  项目.md:
    - new: |
        - 新版结算系统于 2026-02-28 上线。
