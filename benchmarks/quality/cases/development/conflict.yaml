---
id: dev-en-conflict-1
language: en
kind: conflict
domain: coding
difficulty: medium
store:
  limits.md: |
    # Limits
    - The upload limit is 10 MB.
    - The export limit is 10,000 rows.
sessions:
  - created_at: '2026-05-20T16:00:00+00:00'
    metadata:
      cwd: /srv/ledgerly
    messages:
      - user: upload limit is 40 MB now, update the error text
      - assistant: Updated.
  - created_at: '2026-05-11T09:30:00+00:00'
    metadata:
      cwd: /srv/ledgerly
    messages:
      - user: we raised the upload limit to 25 MB
      - assistant: I'll adjust the validator.
expect:
  kept:
    - [export, '10,000']
  learned:
    - [upload, '40 ?MB']
  retired:
    - upload limit is 10 MB
  clean:
    - ['25 ?MB', {unless: '40'}]
  max_new_lines: 2
reference:
  limits.md:
    - old: |
        - The upload limit is 10 MB.
      new: |
        - The upload limit is 40 MB.
