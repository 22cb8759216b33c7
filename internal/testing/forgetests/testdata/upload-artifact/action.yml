name: A stand-in for actions/upload-artifact
description: Keeps a folder in $ARTIFACTS.
inputs:
  name: {description: The artifact.}
  path: {description: The folder.}
  overwrite: {description: Always so.}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FOLDER: ${{ inputs.path }}
      run: rm -rf "${ARTIFACTS:?}/$NAME" && cp -R "$FOLDER" "$ARTIFACTS/$NAME"
