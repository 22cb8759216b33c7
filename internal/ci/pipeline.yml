# Written by `opdev-action plan --format gitlab`.

# Without a rule, a child of a merge request pipeline would have no jobs.
workflow:
  rules:
    - when: always

stages: [cpu, npu, gate]

variables:
  GIT_DEPTH: "0"

.opdev-install: &install |
  if ! command -v opdev-action; then
    opdev_dir=$(mktemp -d)
    git -C "$opdev_dir" init --quiet
    git -C "$opdev_dir" fetch --quiet --depth 1 -- "$OPDEV_SOURCE" "$OPDEV_REF:refs/opdev"
    git -C "$opdev_dir" checkout --quiet --detach refs/opdev
    opdev_binary=$(sh "$opdev_dir/scripts/install.sh" "$opdev_dir/bin")
    export PATH="${opdev_binary%/*}:$PATH"
  fi

# The change runs next, so no token stays in the environment or in the clone.
.opdev-withhold: &withhold |
  if [ -n "${GITLAB_TOKEN:-}" ]; then
    echo "GITLAB_TOKEN reaches a job that runs the change; limit that variable to the environment opdev-gate" >&2
  fi
  git remote set-url origin "$CI_PROJECT_URL.git"
  unset GITLAB_TOKEN CI_JOB_TOKEN CI_REPOSITORY_URL CI_REGISTRY_PASSWORD CI_DEPLOY_PASSWORD CI_DEPENDENCY_PROXY_PASSWORD

.opdev-cpu:
  stage: cpu
  script:
    - *install
    - *withhold
    - opdev-action run --device cpu --allow-unsupported --publish=false --out opdev-out/cpu
  artifacts: &results
    when: always
    paths: [opdev-out]

.opdev-npu:
  stage: npu
  dependencies: []
  script:
    - *install
    - *withhold
    - opdev-action run --shard "$OPDEV_SHARD" --publish=false --out "opdev-out/$OPDEV_SHARD"
  artifacts: *results

.opdev-gate:
  stage: gate
  when: always
  # A variable that is limited to this environment reaches no other job.
  environment:
    name: opdev-gate
    action: verify
  script:
    - *install
    - opdev-action report --out opdev-report opdev-out
  artifacts:
    when: always
    paths: [opdev-report]
    reports:
      junit: opdev-report/junit.xml
      codequality: opdev-report/codequality.json
