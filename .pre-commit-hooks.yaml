# pre-commit 4 warns of these stage names, but before 3.2, as in Debian 12, it refuses the whole file for the new ones.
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
