# Posts the comment for a pull request whose own run has a read-only token, as a fork's has.
# It checks nothing out, runs nothing from the pull request, and cannot set a status.
name: opdev comment

on:
  workflow_run:
    workflows: [opdev]
    types: [completed]

permissions: {}

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.conclusion != 'cancelled' &&
      (github.event.workflow_run.head_repository.full_name != github.repository ||
      github.event.workflow_run.actor.login == 'dependabot[bot]')
    runs-on: ${{ vars.OPDEV_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 20
    permissions:
      actions: read
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: opdev-report
          path: ${{ runner.temp }}/untrusted
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: ascend-opdev/opdev@main
        with:
          command: report
          comment-only: true
          results: ${{ runner.temp }}/untrusted
