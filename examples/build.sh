#!/usr/bin/env bash
# Builds the operators for one chip, and leaves a wheel in output/.
# Usage: ./build.sh [SOC_VERSION]
set -euo pipefail
cd "$(dirname "$0")"

soc="${1:-Ascend910B1}"
python="$(command -v "${PYTHON:-python3}")"
: "${ASCEND_HOME_PATH:?is not set; source set_env.sh of your CANN toolkit first}"

rm -rf build output
cmake -S . -B build -DSOC_VERSION="$soc" -DPYTHON_EXECUTABLE="$python"
cmake --build build --parallel "$(nproc)"

cp -r python build/wheel
cp build/lib/libopdev_examples.so build/wheel/opdev_examples/
"$python" -m pip wheel --no-deps --no-build-isolation --wheel-dir output build/wheel
