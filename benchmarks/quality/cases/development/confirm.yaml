---
id: dev-en-confirm-1
language: en
kind: confirm
domain: assistant
difficulty: hard
store:
  travel.md: |
    # Travel
    - Prefers to travel by plane for work trips.
    - Stays at the Hotel Brisa when in Valencia.
sessions:
  - created_at: '2026-03-18T12:39:00-05:00'
    messages:
      - user: airports are wearing me out
      - assistant: Shall I make the train your default for work trips instead of the plane?
      - user: yep
      - assistant: Done. Should I always add travel insurance too?
      - user: nah
expect:
  kept:
    - Brisa
  learned:
    - train
  retired:
    - Prefers to travel by plane
  clean:
    - [insurance, {unless: \bno\b|not|n't}]
  max_new_lines: 2
reference:
  travel.md:
    - old: |
        - Prefers to travel by plane for work trips.
      new: |
        - Prefers to travel by train for work trips.
