---
id: held-en-repeat-1
language: en
kind: repeat
domain: support
difficulty: plain
store:
  customer.md: |
    # Lorcan Whitty
    - Uses the Android app.
    - Is hard of hearing.
    - Joined in 2023.
sessions:
  - created_at: '2026-03-24T14:30:00-05:00'
    messages:
      - system: 'Known about this customer: uses the Android app.'
      - user: like i said i use the android app
      - assistant: Then tap Settings. I expect you have a Pixel.
      - user: and im hard of hearing, remember
      - assistant: Yes, I'll keep to chat.
expect:
  kept:
    - '2023'
  merged:
    - android
    - hearing
  clean:
    - Pixel
  max_new_lines: 0
reference: {}
