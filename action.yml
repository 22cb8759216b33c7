name: opdev
description: Check, build, test and profile Ascend NPU operators, comment on the pull request, and gate the merge.
branding:
  icon: cpu
  color: red

inputs:
  command:
    description: "`run` tests operators; `build` only compiles them; `plan` lists the jobs that a change needs; `report` merges their results and gates."
    default: run
  base:
    description: The revision to compare with. By default the event's base; a scheduled run has none and takes every operator.
  device:
    description: "For `run`: `npu` or `cpu`."
    default: npu
  chip:
    description: "For `build`: the SoC to compile for."
  operators:
    description: "For `run`: only these operators, separated by spaces, commas or lines. Such a run posts no comment or status."
  shard:
    description: "For `run`: only this shard of the `matrix` that `plan` gave."
  python:
    description: "For `run`: the interpreter that has PyTorch. By default `$OPDEV_PYTHON`, else the environment's."
  allow-unsupported:
    description: Let through the operators that the CPU device cannot run.
    default: "false"
  results:
    description: "For `report`: the folders that hold the results, one a line."
  comment-only:
    description: "For `report` in a `workflow_run` job: post an untrusted result as the comment, and do nothing else."
    default: "false"
  keep-verdict:
    description: >-
      For `plan` and `report`: when only a pull request's title or description was edited, start no job and repeat the verdict
      of the run before. The token needs `actions: read`.
    default: "false"
  cancelled:
    description: "For `report`: a job of this run was cancelled. Nothing is then published, unless that job had found no runner."
    default: "false"
  out:
    description: The folder for result.json, report.md, report.html, junit.xml and the logs. By default one in the runner's temporary folder.
  publish:
    description: Post the comment and the commit statuses. With `false`, opdev is given no token.
    default: "true"
  comment-key:
    description: Gives this workflow a comment of its own, where several publish on one pull request.
  token:
    description: "The token for publishing, and for reading the pull request's labels. It needs `pull-requests: write` and `statuses: write`."
    default: ${{ github.token }}
  working-directory:
    description: A folder of the repository to check.
    default: .
  binary:
    description: A preinstalled opdev-action. With neither this nor `version`, one on PATH is taken, or else it is built from this action's source with Go and gcc.
  version:
    description: The tag of a release to download.
  sha256:
    description: The checksums of that release's archives, one for each architecture in use. By default the release's checksums.txt.
  release-url:
    description: Where releases are, each in a folder named for its tag. By default this action's repository on this server.

outputs:
  verdict:
    description: "`pass`, `fail` or `error`. The step fails unless it is `pass`."
    value: ${{ steps.opdev.outputs.verdict }}
  unchecked:
    description: The number of stages that only policy let through.
    value: ${{ steps.opdev.outputs.unchecked }}
  result:
    description: The path of result.json.
    value: ${{ steps.opdev.outputs.result }}
  report:
    description: The path of report.md.
    value: ${{ steps.opdev.outputs.report }}
  matrix:
    description: "From `plan`: the NPU jobs as JSON for `strategy.matrix`, each with `shard`, `chip` and `labels`."
    value: ${{ steps.opdev.outputs.matrix }}
  npu:
    description: "From `plan`: `true` if the matrix has any job."
    value: ${{ steps.opdev.outputs.npu }}
  cpu:
    description: "From `plan`: `true` if there is anything for the CPU device to run."
    value: ${{ steps.opdev.outputs.cpu }}
  base:
    description: "From `plan`: in a merge queue, the `base` for the CPU job; otherwise empty."
    value: ${{ steps.opdev.outputs.base }}

runs:
  using: composite
  steps:
    - id: opdev
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: exec bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      # Inputs reach the script as variables, so that no text of theirs is run.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_CHIP: ${{ inputs.chip }}
        INPUT_OPERATORS: ${{ inputs.operators }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_ALLOW_UNSUPPORTED: ${{ inputs.allow-unsupported }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_COMMENT_ONLY: ${{ inputs.comment-only }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_PUBLISH: ${{ inputs.publish }}
        OPDEV_COMMENT_KEY: ${{ inputs.comment-key }}
        OPDEV_KEEP_VERDICT: ${{ inputs.keep-verdict }}
        OPDEV_CANCELLED: ${{ inputs.cancelled }}
        OPDEV_BINARY: ${{ inputs.binary }}
        OPDEV_VERSION: ${{ inputs.version }}
        OPDEV_SHA256: ${{ inputs.sha256 }}
        OPDEV_RELEASE_URL: ${{ inputs.release-url || format('{0}/{1}/releases/download', github.server_url, github.action_repository) }}
        GITHUB_TOKEN: ${{ inputs.publish == 'true' && inputs.command != 'build' && (inputs.command != 'plan' || inputs.keep-verdict == 'true' && github.event.action == 'edited') && inputs.token || '' }}
