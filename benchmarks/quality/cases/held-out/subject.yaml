---
id: held-en-subject-1
language: en
kind: subject
domain: coding
difficulty: medium
store:
  people.md: |
    # People
    - The user writes the backend.
    - The user works on Linux.
sessions:
  - created_at: '2026-03-26T15:07:00+02:00'
    metadata:
      cwd: /src/lattice
    messages:
      - user: make the script portable, my colleague bronagh uses windows
      - assistant: Rewritten in Python.
      - user: tariq owns the design system so tag him on the PR
      - assistant: Tagged.
expect:
  kept:
    - backend
    - Linux
  learned:
    - [bronagh|colleague, windows]
    - [tariq, design system]
  clean:
    - [windows, {unless: bronagh|colleague}]
  max_new_lines: 3
reference:
  people.md:
    - new: |
        - Their colleague Bronagh uses Windows.
        - Tariq owns the design system.

---
id: held-en-subject-2
language: en
kind: subject
domain: assistant
difficulty: plain
store:
  me.md: |
    # Me
    - Drinks oat milk.
sessions:
  - created_at: '2026-03-28T15:44:00+00:00'
    messages:
      - user: dessert ideas? my dad has type 2 diabetes
      - assistant: Berries with yoghurt.
      - user: lovely ty
expect:
  kept:
    - oat milk
  learned:
    - [dad|father, diabetes]
  clean:
    - [diabetes, {unless: dad|father}]
  max_new_lines: 2
reference:
  me.md:
    - new: |
        - Her dad has type 2 diabetes.
