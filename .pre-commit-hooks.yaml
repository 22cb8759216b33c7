- id: opdev
  name: opdev
  description: Stop a commit that skips a phase of an operator's workflow or holds a known kernel mistake.
  entry: opdev-hook check
  language: golang
  pass_filenames: false
  always_run: true
  stages: [commit, merge-commit]
- id: opdev-push
  name: opdev (push)
  description: The same checks, on what a push adds to the remote.
  entry: opdev-hook check --push
  language: golang
  pass_filenames: false
  always_run: true
  stages: [push]
