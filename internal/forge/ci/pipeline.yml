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
  # With --file, git does not ask who owns the clone.
  git config --file .git/config remote.origin.url "$CI_PROJECT_URL.git"
  git submodule --quiet sync --recursive 2>/dev/null || true
  # From 18.6 the runner keeps the token in a file that the clone includes.
  for opdev_file in "$CI_PROJECT_DIR.tmp/.gitlab-runner.ext.conf" "$(git config --file .git/config --get include.path 'gitlab-runner.ext.conf$' || true)"; do
    if [ -s "$opdev_file" ] && ! true >"$opdev_file"; then
      echo "the job token stays in $opdev_file, which this user cannot write; run the job as the user that owns it" >&2
    fi
  done
  unset GITLAB_TOKEN CI_JOB_TOKEN CI_REPOSITORY_URL CI_REGISTRY_PASSWORD CI_DEPLOY_PASSWORD CI_DEPENDENCY_PROXY_PASSWORD

.opdev-cpu:
  stage: cpu
  script:
    - *install
    - *withhold
    - opdev-action run --device cpu --allow-unsupported --publish=false --out opdev-out/cpu || opdev_status=$?
    - |
      if [ -d "$PWD.opdev-cache" ]; then
        rm -rf .opdev-cache && mv "$PWD.opdev-cache" .opdev-cache
      fi
    - exit "${opdev_status:-0}"
  artifacts: &results
    when: always
    paths: [opdev-out]

.opdev-build:
  stage: cpu
  script:
    - *install
    - *withhold
    - opdev-action build --chip "$OPDEV_BUILD_CHIP" --out opdev-out/build
  artifacts: *results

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
      coverage_report:
        coverage_format: cobertura
        path: opdev-report/coverage.xml
