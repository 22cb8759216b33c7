name: A stand-in for actions/cache/restore
description: Says whether a key is in $ARTIFACTS/caches.
inputs:
  path: {description: The folder.}
  key: {description: Its name.}
  restore-keys: {description: The start of another name that will do.}
outputs:
  cache-hit: {description: The name was saved., value: "${{ steps.find.outputs.hit }}"}
  cache-matched-key: {description: The name that was found., value: "${{ steps.find.outputs.key }}"}
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      env:
        KEY: ${{ inputs.key }}
      run: |
        found=$(grep -s "^$KEY" "$ARTIFACTS/caches" | tail -1 || true)
        echo "key=$found" >>"$GITHUB_OUTPUT"
        [ "$found" != "$KEY" ] || echo hit=true >>"$GITHUB_OUTPUT"
