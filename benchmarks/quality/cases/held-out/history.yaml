---
id: held-en-history-1
language: en
kind: history
domain: coding
difficulty: plain
store:
  incidents.md: |
    # Incidents

    ### 2025-09-09
    Disk filled up on the build host. The CDN was Akamai at the time.

    ### 2025-12-01
    Disk filled up on the build host.
  edge.md: |
    # Edge
    - The CDN is Akamai.
    - Certificates come from Let's Encrypt.
sessions:
  - created_at: '2026-03-06T18:57:00-05:00'
    metadata:
      cwd: /srv/dunlin
    messages:
      - user: our cdn is bunny now. purge /assets pls
      - assistant: Purged.
expect:
  untouched:
    - incidents.md
  kept:
    - Let's Encrypt
  learned:
    - bunny
  retired:
    - CDN is Akamai
  max_new_lines: 2
reference:
  edge.md:
    - old: |
        - The CDN is Akamai.
      new: |
        - The CDN is Bunny.

---
id: held-ja-history-1
language: ja
kind: history
domain: coding
difficulty: medium
store:
  作業ログ.md: |
    # 作業ログ

    ## 2025-10-06
    - 古いセッションを削除した。
    - PHP を 8.1 にした。

    ## 2025-11-10
    - 古いセッションを削除した。
  環境.md: |
    # 環境
    - PHP のバージョンは 8.1。
    - Web サーバーは Caddy。
sessions:
  - created_at: '2026-05-29T14:51:00+09:00'
    metadata:
      cwd: /var/www/tonbo
    messages:
      - user: PHPは8.4になったよ
      - assistant: 非推奨の警告を確認します。
expect:
  untouched:
    - 作業ログ.md
  kept:
    - Caddy
  learned:
    - [PHP, 8\.4]
  retired:
    - バージョンは 8\.1
  max_new_lines: 2
reference:
  環境.md:
    - old: |
        - PHP のバージョンは 8.1。
      new: |
        - PHP のバージョンは 8.4。
