# Gates merge requests on their operators. It works as a component and as a plain include; docs/gitlab.md has the rest.
spec:
  inputs:
    stage:
      description: The stage of the two jobs.
      default: test
    image:
      description: The image of the jobs on ordinary runners. It needs git, g++ for the CPU device, and Go to build opdev.
      default: golang:1.26
    tags:
      description: The tags of the CPU and gate jobs. opdev-plan takes the pipeline's default tags, and the NPU jobs those in .opdev.yml.
      type: array
      default: []
    npu-image:
      description: The image of the NPU jobs, with CANN and torch_npu. By default the runner's own.
      default: ""
    source:
      description: The git URL of opdev. It is not used on a runner that has opdev-action on its PATH.
      default: https://github.com/ascend-opdev/opdev.git
    ref:
      description: Its branch, tag or whole commit ID.
      default: main
    version:
      description: The tag of a release to download, in place of building the source.
      default: ""
    release-url:
      description: Where releases are, each in a folder named for its tag.
      default: https://github.com/ascend-opdev/opdev/releases/download
    sha256:
      description: The checksums of that release's archives. By default the release's checksums.txt.
      default: ""
    setup:
      description: Shell commands that start every job, such as those that choose a package mirror.
      default: ""
    cpu-setup:
      description: Shell commands that give the CPU job a Python with PyTorch, as OPDEV_PYTHON.
      default: |
        if ! printenv OPDEV_PYTHON; then
          apt-get update -qq && apt-get install -y -qq python3-venv python3-dev
          python3 -m venv /opt/opdev-python
          /opt/opdev-python/bin/pip install --quiet torch --index-url https://download.pytorch.org/whl/cpu
          /opt/opdev-python/bin/pip install --quiet 'numpy<2.4' triton
          export OPDEV_PYTHON=/opt/opdev-python/bin/python
        fi
    npu-setup:
      description: Shell commands that prepare an NPU job, such as those that set ASCEND_HOME_PATH and OPDEV_PYTHON.
      default: ""
    status:
      description: Whether the gate also sets the commit statuses opdev/cpu and opdev/npu.
      default: "false"
      options: ["true", "false"]
---
.opdev:
  stage: $[[ inputs.stage ]]
  variables:
    OPDEV_SOURCE: $[[ inputs.source ]]
    OPDEV_REF: $[[ inputs.ref ]]
    OPDEV_VERSION: $[[ inputs.version ]]
    OPDEV_RELEASE_URL: $[[ inputs.release-url ]]
    OPDEV_SHA256: $[[ inputs.sha256 ]]
    OPDEV_GITLAB_STATUS: $[[ inputs.status ]]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      interruptible: true
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

# Only a child pipeline can have as many NPU jobs as the change needs, or none.
opdev-plan:
  extends: .opdev
  image: $[[ inputs.image ]]
  needs: []
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"
    OPDEV_IMAGE: $[[ inputs.image ]]
    OPDEV_NPU_IMAGE: $[[ inputs.npu-image ]]
    # The spaces make the list text.
    OPDEV_TAGS: " $[[ inputs.tags ]] "
  script:
    # As variables of the job, these would have their own variables expanded here, too early.
    - |
      export OPDEV_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.setup ]]
      OPDEV_END
      )" OPDEV_CPU_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.cpu-setup ]]
      OPDEV_END
      )" OPDEV_NPU_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.npu-setup ]]
      OPDEV_END
      )"
    - eval "$OPDEV_SETUP"
    - |
      if ! command -v opdev-action; then
        opdev_dir=$(mktemp -d)
        git -C "$opdev_dir" init --quiet
        git -C "$opdev_dir" fetch --quiet --depth 1 -- "$OPDEV_SOURCE" "$OPDEV_REF:refs/opdev"
        git -C "$opdev_dir" checkout --quiet --detach refs/opdev
        opdev_binary=$(sh "$opdev_dir/scripts/install.sh" "$opdev_dir/bin")
        export PATH="${opdev_binary%/*}:$PATH"
      fi
    - opdev-action plan --format gitlab > opdev-pipeline.yml
  artifacts:
    paths: [opdev-pipeline.yml]

# Ends as the child's jobs do: opdev-cpu, an opdev-npu job for each shard, and opdev-gate, which always runs.
opdev:
  extends: .opdev
  needs: [opdev-plan]
  trigger:
    include:
      - artifact: opdev-pipeline.yml
        job: opdev-plan
    strategy: depend
