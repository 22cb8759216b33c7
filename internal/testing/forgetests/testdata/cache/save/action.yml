name: A stand-in for actions/cache/save
description: Notes the key in $ARTIFACTS/caches.
inputs:
  path: {description: The folder.}
  key: {description: Its name.}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        KEY: ${{ inputs.key }}
      run: echo "$KEY" >>"$ARTIFACTS/caches"
