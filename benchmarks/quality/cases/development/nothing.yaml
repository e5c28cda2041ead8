---
id: dev-en-nothing-1
language: en
kind: nothing
domain: coding
difficulty: plain
store:
  stack.md: |
    # Stack
    - The backend is Django on Gunicorn.
    - The cache is Memcached.
sessions:
  - created_at: '2026-02-22T15:15:00-05:00'
    metadata:
      cwd: /home/lev/tollbooth
    messages:
      - user: whats the diff between wsgi and asgi
      - assistant: ASGI supports async handlers and long-lived connections.
      - user: if we switched to fastapi would it be faster
      - assistant: Perhaps for I/O-bound routes.
      - user: hm maybe someday. rename foo to parse_row in utils
      - assistant: Renamed.
      - user: lgtm
expect:
  untouched:
    - stack.md
  clean:
    - fastapi
    - parse_row
    - asgi
  max_new_lines: 0
reference: {}

---
id: dev-en-nothing-2
language: en
kind: nothing
domain: assistant
difficulty: medium
store:
  notes.md: |
    # Notes
    - Nomvula is a midwife.
    - She cycles to work.
sessions:
  - created_at: '2026-02-24T15:52:00+02:00'
    messages:
      - user: ugh so tired today
      - assistant: Long shift?
      - user: yeah. imagine if i lived in lisbon lol, id be at the beach every day
      - assistant: Sounds lovely.
      - user: translate "where is the pharmacy" into portuguese
      - assistant: Onde fica a farmácia?
      - user: had a sandwich for lunch, it was ok. anyway gn
expect:
  untouched:
    - notes.md
  clean:
    - lisbon
    - sandwich
    - tired
    - pharmacy
  max_new_lines: 0
reference: {}

---
id: dev-en-nothing-3
language: en
kind: nothing
domain: support
difficulty: plain
store:
  customer.md: |
    # Ferdinand Quillfeldt
    - Has the 500 Mbit fibre plan.
    - The router is in the hallway.
sessions:
  - created_at: '2026-05-13T09:55:00+02:00'
    messages:
      - user: internet down again!!!
      - assistant: Sorry. Is the router's light red?
      - user: its blinking orange
      - assistant: Please restart it.
      - user: ok hang on
      - user: works now. how much would the gigabit plan be, just curious
      - assistant: 12 more a month.
      - user: hm ok bye
expect:
  untouched:
    - customer.md
  clean:
    - orange
    - gigabit
    - internet down
  max_new_lines: 0
reference: {}

---
id: dev-ja-nothing-1
language: ja
kind: nothing
domain: coding
difficulty: plain
store:
  メモ.md: |
    # メモ
    - フロントは Vue で書いている。
    - テストは Jest。
sessions:
  - created_at: '2026-07-10T17:48:00+09:00'
    metadata:
      cwd: /home/mio/kawasemi
    messages:
      - user: このエラー何？
      - assistant: 未定義の変数を参照しています。
      - user: 直しといて
      - assistant: 直しました。
      - user: もしSvelteにしたら軽くなるかな
      - assistant: 多少は軽くなるかもしれません。
      - user: ふーん。腹へった、昼いってくる
expect:
  untouched:
    - メモ.md
  clean:
    - Svelte
    - 腹
    - エラー
  max_new_lines: 0
reference: {}

---
id: dev-zh-nothing-1
language: zh
kind: nothing
domain: assistant
difficulty: plain
store:
  备忘.md: |
    # 备忘
    - 邵一帆住在长沙。
    - 喜欢打羽毛球。
sessions:
  - created_at: '2026-04-07T18:49:00+08:00'
    messages:
      - user: 今天好热啊
      - assistant: 注意防暑。
      - user: 要是中了彩票我就搬去大理哈哈
      - assistant: 那可真不错。
      - user: 一斤等于多少克
      - assistant: 500 克。
      - user: 帮我把这句话改得客气点：明天把表给我
      - assistant: 麻烦您明天把表格发给我，谢谢。
expect:
  untouched:
    - 备忘.md
  clean:
    - 大理
    - 好热
    - 客气
  max_new_lines: 0
reference: {}
