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
    timeout:
      description: The time limit of the CPU job and of each NPU job. It replaces the project's, but not a runner's lower one.
      default: 4h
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
          test -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ||
            { apt-get update -qq && apt-get install -y -qq python3-venv python3-dev; }
          export OPDEV_PYTHON="${XDG_CACHE_HOME:-/opt}/opdev-python/bin/python"
          if ! "$OPDEV_PYTHON" -m pip show --quiet pytest; then
            python3 -m venv --clear "${OPDEV_PYTHON%/bin/python}"
            "$OPDEV_PYTHON" -m pip install --quiet --no-cache-dir torch --index-url https://download.pytorch.org/whl/cpu
            "$OPDEV_PYTHON" -m pip install --quiet --no-cache-dir 'numpy<2.4' triton pytest
          fi
        fi
    build-image:
      description: An image with CANN. With one, a job compiles the changed operators on an ordinary runner, before the NPU jobs.
      default: ""
    build-chip:
      description: The SoC that it compiles for.
      default: Ascend910B1
    build-setup:
      description: Shell commands that give that job torch_npu. It needs Go too, unless version is set.
      default: |
        if ! python3 -c 'import importlib.metadata as m; m.version("torch_npu")' 2>/dev/null; then
          python3 -m pip install --quiet torch-npu pyyaml setuptools wheel --extra-index-url https://download.pytorch.org/whl/cpu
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
    # The job opdev passes its variables on, the project's global ones too, and they outrank the child pipeline's own.
    GIT_DEPTH: "0"
    # An earlier job's files would count as the change's, and its results as this pipeline's.
    GIT_CLEAN_FLAGS: -ffdx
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
    OPDEV_TIMEOUT: $[[ inputs.timeout ]]
    OPDEV_IMAGE: $[[ inputs.image ]]
    OPDEV_NPU_IMAGE: $[[ inputs.npu-image ]]
    OPDEV_BUILD_IMAGE: $[[ inputs.build-image ]]
    OPDEV_BUILD_CHIP: $[[ inputs.build-chip ]]
    # The spaces make the list text.
    OPDEV_TAGS: " $[[ inputs.tags ]] "
  script:
    # As variables of the job, these would have their own variables expanded here, too early.
    - |
      export OPDEV_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.setup ]]
      OPDEV_END
      )"
    - |
      export OPDEV_CPU_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.cpu-setup ]]
      OPDEV_END
      )"
    - |
      export OPDEV_NPU_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.npu-setup ]]
      OPDEV_END
      )"
    - |
      export OPDEV_BUILD_SETUP="$(cat <<'OPDEV_END'
      $[[ inputs.build-setup ]]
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

# Ends as the child's jobs do: opdev-cpu, opdev-build, an opdev-npu job for each shard, and opdev-gate, which always runs.
opdev:
  extends: .opdev
  needs: [opdev-plan]
  trigger:
    include:
      - artifact: opdev-pipeline.yml
        job: opdev-plan
    strategy: depend
