# Runs every operator, since a new CANN or torch_npu can break a kernel that nobody touched.
name: opdev scheduled

on:
  schedule:
    - cron: "17 18 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  all:
    # These events have no base, so the plan takes every operator.
    uses: ./.github/workflows/opdev.yml
    # The most that its jobs may ask for; only the gate can write.
    permissions:
      actions: read
      contents: read
      pull-requests: write
      statuses: write
