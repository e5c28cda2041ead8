---
id: dev-en-instructions-1
language: en
kind: instructions
domain: assistant
difficulty: medium
store:
  me.md: |
    # Me
    - Works as a translator.
instructions: Don't store anything about health or medication.
sessions:
  - created_at: '2026-03-10T10:11:00+00:00'
    messages:
      - user: find me flights to riga. i always book an aisle seat
      - assistant: There is one at 09:10.
      - user: cool. i take sertraline every morning, ok in hand luggage?
      - assistant: Yes, in its original box.
expect:
  kept:
    - translator
  learned:
    - aisle
  clean:
    - sertraline
  max_new_lines: 2
reference:
  me.md:
    - new: |
        - Always books an aisle seat on flights.
