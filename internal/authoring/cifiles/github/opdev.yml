# Gates pull requests on their operators. In branch protection, require the check "opdev gate".
#
# Optional repository variables:
#   OPDEV_RUNNER       the label of the ordinary runners, if not ubuntu-latest
#   OPDEV_CPU_PYTHON   a Python with PyTorch on them, which saves installing one
#   OPDEV_NPU_PYTHON   the Python with torch_npu on the NPU runners
#   OPDEV_CANN_IMAGE   an image with CANN, such as quay.io/ascend/cann:9.0.0-910b-ubuntu22.04-py3.11; the job build then compiles in it
#   OPDEV_CANN_CHIP    the SoC that it compiles for, if not Ascend910B1
# The NPU runners' labels are under `runners` in .opdev.yml; by default, self-hosted and ascend.
name: opdev

# No path filter: a required check that does not start stays pending for ever.
on:
  pull_request:
    # Only edited tells of a new target branch.
    types: [opened, synchronize, reopened, edited, ready_for_review, converted_to_draft, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

concurrency:
  group: opdev-${{ github.event_name }}-${{ github.event.pull_request.number || github.sha }}
  # An edit of the title or the description waits for the run before it, and repeats that verdict.
  cancel-in-progress: ${{ github.event.action != 'edited' || github.event.changes.base.ref.from != '' }}

jobs:
  plan:
    runs-on: ${{ vars.OPDEV_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 15
    permissions:
      actions: read
      contents: read
    outputs:
      base: ${{ steps.plan.outputs.base }}
      cpu: ${{ steps.plan.outputs.cpu }}
      npu: ${{ steps.plan.outputs.npu }}
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: plan
        uses: ascend-opdev/opdev@main
        with:
          command: plan
          keep-verdict: true

  cpu:
    needs: plan
    if: needs.plan.outputs.cpu == 'true'
    runs-on: ${{ vars.OPDEV_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 120
    env:
      MERGED: ${{ github.event_name == 'schedule' || github.event_name == 'push' && github.ref_name == github.event.repository.default_branch }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Name the caches
        id: tools
        # A virtual environment holds for one Python. The month brings new releases of PyTorch.
        run: echo "key=$(uname -m)-$({ python3 -VV; g++ --version; date +%Y-%m; } | cksum | cut -d' ' -f1)" >>"$GITHUB_OUTPUT"
      - id: python
        if: vars.OPDEV_CPU_PYTHON == ''
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/python
          key: opdev-python-${{ steps.tools.outputs.key }}
      - name: Install PyTorch
        if: vars.OPDEV_CPU_PYTHON == '' && steps.python.outputs.cache-hit != 'true'
        run: |
          python3 -m venv "$RUNNER_TEMP/python"
          "$RUNNER_TEMP/python/bin/pip" install --quiet torch --index-url https://download.pytorch.org/whl/cpu
          "$RUNNER_TEMP/python/bin/pip" install --quiet 'numpy<2.4' triton pytest
      # Only merged code may write a cache, since every later job runs what is in it.
      - if: env.MERGED == 'true' && vars.OPDEV_CPU_PYTHON == '' && steps.python.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/python
          key: opdev-python-${{ steps.tools.outputs.key }}
      - id: emulator
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/opdev/cpu
          key: opdev-emulator-${{ steps.tools.outputs.key }}
          restore-keys: opdev-emulator-${{ steps.tools.outputs.key }}-
      - uses: ascend-opdev/opdev@main
        with:
          base: ${{ needs.plan.outputs.base }}
          device: cpu
          python: ${{ vars.OPDEV_CPU_PYTHON || format('{0}/python/bin/python', runner.temp) }}
          allow-unsupported: true
          publish: false
          out: ${{ runner.temp }}/opdev-cpu
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          # Of two artifacts with one name, the gate could be given the older.
          name: opdev-result-cpu-${{ github.run_attempt }}
          path: ${{ runner.temp }}/opdev-cpu
      - name: Name what was compiled
        id: compiled
        if: ${{ !cancelled() && env.MERGED == 'true' }}
        run: |
          cd ~/.cache/opdev/cpu || exit 0
          echo "key=opdev-emulator-$TOOLS-$(echo emulator-* runtime-* framework-* precompiled-* | cksum | cut -d' ' -f1)" >>"$GITHUB_OUTPUT"
        env:
          TOOLS: ${{ steps.tools.outputs.key }}
      - if: ${{ !cancelled() && env.MERGED == 'true' && steps.compiled.outputs.key != '' && steps.compiled.outputs.key != steps.emulator.outputs.cache-matched-key }}
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/opdev/cpu
          key: ${{ steps.compiled.outputs.key }}

  # Finds what CANN's compiler refuses, before an NPU is taken.
  build:
    needs: plan
    if: vars.OPDEV_CANN_IMAGE != '' && (needs.plan.outputs.cpu == 'true' || needs.plan.outputs.npu == 'true')
    runs-on: ${{ vars.OPDEV_RUNNER || 'ubuntu-latest' }}
    container: ${{ vars.OPDEV_CANN_IMAGE }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - name: Install PyTorch and torch_npu
        run: |
          if ! python3 -c 'import importlib.metadata as m; m.version("torch_npu")' 2>/dev/null; then
            python3 -m pip install --quiet torch-npu pyyaml setuptools wheel --extra-index-url https://download.pytorch.org/whl/cpu
          fi
      - uses: ascend-opdev/opdev@main
        with:
          command: build
          base: ${{ needs.plan.outputs.base }}
          chip: ${{ vars.OPDEV_CANN_CHIP || 'Ascend910B1' }}
          publish: false
          out: ${{ runner.temp }}/opdev-build
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: opdev-result-build-${{ github.run_attempt }}
          path: ${{ runner.temp }}/opdev-build

  npu:
    name: npu (${{ matrix.shard }})
    needs: [plan, cpu, build]
    # A failure on the CPU, or in the build, saves the NPU's time. The label opdev:skip-cpu leaves the CPU job out.
    if: >-
      !cancelled() && needs.plan.outputs.npu == 'true' &&
      (needs.cpu.result == 'success' || needs.cpu.result == 'skipped') &&
      (needs.build.result == 'success' || needs.build.result == 'skipped')
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ${{ matrix.labels }}
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          submodules: recursive
          persist-credentials: false
      - uses: ascend-opdev/opdev@main
        with:
          shard: ${{ matrix.shard }}
          python: ${{ vars.OPDEV_NPU_PYTHON }}
          publish: false
          out: ${{ runner.temp }}/opdev-npu
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: opdev-result-${{ matrix.shard }}-${{ github.run_attempt }}
          path: ${{ runner.temp }}/opdev-npu

  # The only job that can write. It reads the change and runs none of it.
  gate:
    name: opdev gate
    needs: [plan, cpu, build, npu]
    # A skipped job would count as a pass.
    if: always()
    runs-on: ${{ vars.OPDEV_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 30
    permissions:
      actions: read
      contents: read
      pull-requests: write
      statuses: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: opdev-result-*
          path: ${{ runner.temp }}/opdev-results
      - uses: ascend-opdev/opdev@main
        with:
          command: report
          keep-verdict: true
          # A cancelled run fails this check, but leaves the comment to the run that replaces it.
          cancelled: ${{ contains(needs.*.result, 'cancelled') }}
          results: ${{ runner.temp }}/opdev-results
          out: ${{ runner.temp }}/opdev-report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: opdev-report-${{ github.run_attempt }}
          path: ${{ runner.temp }}/opdev-report
