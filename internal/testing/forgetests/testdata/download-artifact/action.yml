name: A stand-in for actions/download-artifact
description: Brings folders back from $ARTIFACTS. Like the real one, it makes no folder when nothing matches.
inputs:
  name: {description: One artifact.}
  pattern: {description: Several.}
  path: {description: The folder.}
  run-id: {description: Ignored.}
  github-token: {description: Ignored.}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        PATTERN: ${{ inputs.name || inputs.pattern }}
        FOLDER: ${{ inputs.path }}
      run: |
        shopt -s nullglob
        for artifact in "$ARTIFACTS"/$PATTERN; do
          mkdir -p "$FOLDER" && cp -R "$artifact" "$FOLDER/"
        done
