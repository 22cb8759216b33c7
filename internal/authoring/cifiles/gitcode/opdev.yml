# Gates pull requests on their operators: the job "opdev gate" must pass.
#
# For the comment, put a user's access token in the secret OPDEV_TOKEN.
# Without an NPU runner, put "devices: [cpu]" in .opdev.yml, and take the job npu out of this file.
name: opdev

on:
  pull_request:
    types: [open, reopen, update]
    branches: ["**"]

env:
  OPDEV_FORGE: gitcode
  OPDEV_PROJECT: ${{ atomgit.repository }}
  OPDEV_REQUEST: ${{ atomgit.event.pull_request.number }}
  # These two are not used on a runner that has opdev-action on its PATH.
  OPDEV_SOURCE: https://gitcode.com/ascend-opdev/opdev.git
  OPDEV_REF: "main"

jobs:
  cpu:
    name: opdev cpu
    runs-on: [ubuntu-latest, x64, large]
    steps:
      - name: Check out
        identifier: checkout
        uses: checkout
        with:
          ref: ${{ atomgit.event.pull_request.merge_commit_sha || atomgit.sha }}
          fetch-depth: 0
      - name: Set up Go
        uses: setup-go
        with:
          go-version: "1.26"
      - name: Run on the CPU
        env:
          LIBRARY: ${{ steps.checkout.outputs.path }}
        run: |
          cd "$LIBRARY"
          if ! command -v opdev-action; then
            source=$(mktemp -d)
            git -C "$source" init --quiet
            git -C "$source" fetch --quiet --depth 1 -- "$OPDEV_SOURCE" "$OPDEV_REF"
            git -C "$source" checkout --quiet FETCH_HEAD
            PATH=$(dirname "$(sh "$source/scripts/install.sh" "$source/bin")"):$PATH
          fi
          if ! printenv OPDEV_PYTHON; then
            python=$(mktemp -d)
            python3 -m venv "$python"
            "$python/bin/pip" install --quiet torch --index-url https://download.pytorch.org/whl/cpu
            "$python/bin/pip" install --quiet 'numpy<2.4' triton pytest
            export OPDEV_PYTHON="$python/bin/python"
          fi
          # The gate decides, so that it runs whatever this job finds.
          OPDEV_TOKEN=$ATOMGIT_TOKEN opdev-action run --device cpu --allow-unsupported --publish=false --out opdev-out || true
      - name: Keep the result
        if: ${{ always() }}
        uses: upload-artifact
        with:
          name: opdev-result-cpu
          path: ${{ steps.checkout.outputs.path }}/opdev-out
          overwrite: true

  npu:
    name: opdev npu
    runs-on: [self-hosted, ascend]
    steps:
      - name: Check out
        identifier: checkout
        uses: checkout
        with:
          ref: ${{ atomgit.event.pull_request.merge_commit_sha || atomgit.sha }}
          fetch-depth: 0
          submodules: recursive
      - name: Run on the NPU
        env:
          LIBRARY: ${{ steps.checkout.outputs.path }}
        run: |
          cd "$LIBRARY"
          OPDEV_TOKEN=$ATOMGIT_TOKEN opdev-action run --publish=false --out opdev-out || true
      - name: Keep the result
        if: ${{ always() }}
        uses: upload-artifact
        with:
          name: opdev-result-npu
          path: ${{ steps.checkout.outputs.path }}/opdev-out
          overwrite: true

  # The only job that is given OPDEV_TOKEN. It reads the change and runs none of it.
  gate:
    name: opdev gate
    needs: [cpu, npu]
    if: ${{ always() }}
    runs-on: [ubuntu-latest, x64, small]
    steps:
      - name: Check out
        identifier: checkout
        uses: checkout
        with:
          ref: ${{ atomgit.event.pull_request.merge_commit_sha || atomgit.sha }}
          fetch-depth: 0
      - name: Set up Go
        uses: setup-go
        with:
          go-version: "1.26"
      - name: Fetch the results
        uses: download-artifact
        with:
          pattern: opdev-result-*
          path: ${{ steps.checkout.outputs.path }}/opdev-out
      - name: Decide and comment
        env:
          LIBRARY: ${{ steps.checkout.outputs.path }}
          OPDEV_TOKEN: ${{ secrets.OPDEV_TOKEN }}
        run: |
          cd "$LIBRARY"
          if ! command -v opdev-action; then
            source=$(mktemp -d)
            git -C "$source" init --quiet
            git -C "$source" fetch --quiet --depth 1 -- "$OPDEV_SOURCE" "$OPDEV_REF"
            git -C "$source" checkout --quiet FETCH_HEAD
            PATH=$(dirname "$(sh "$source/scripts/install.sh" "$source/bin")"):$PATH
          fi
          opdev-action report --out opdev-report opdev-out
      - name: Keep the result
        if: ${{ always() }}
        uses: upload-artifact
        with:
          name: opdev-report
          path: ${{ steps.checkout.outputs.path }}/opdev-report
          overwrite: true
