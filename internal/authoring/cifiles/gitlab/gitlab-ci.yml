# Gates merge requests on their operators, once "Pipelines must succeed" is on.
# A component must be on this GitLab server, so keep a mirror of opdev at the path below.
# For the note, put an access token with the api scope in the masked variable GITLAB_TOKEN,
# limited to the environment opdev-gate.
include:
  - component: $CI_SERVER_FQDN/ascend-opdev/opdev/opdev@main
    inputs:
      source: $CI_SERVER_URL/ascend-opdev/opdev.git
      ref: "main"
