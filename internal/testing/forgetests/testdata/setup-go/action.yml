name: A stand-in for actions/setup-go
description: Does nothing, since opdev-action is on the PATH.
inputs:
  go-version: {description: The release.}
  cache: {description: Never used.}
runs:
  using: composite
  steps:
    - shell: bash
      run: "true"
