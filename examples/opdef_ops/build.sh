#!/usr/bin/env bash
# Builds a custom package, and leaves its installer in build_out/. The options are those of CANN's own libraries.
# Usage: ./build.sh --pkg [--soc=ascend910b] [--ops=scale_add]
set -euo pipefail
cd "$(dirname "$0")"

soc=ascend910b
for option in "$@"; do
    case "$option" in
    --soc=*) soc="${option#*=}" ;;
    --pkg | --ops=*) ;; # there is one operator, and one thing to make
    *) echo "unknown option $option" >&2 && exit 2 ;;
    esac
done
: "${ASCEND_HOME_PATH:?is not set; source set_env.sh of your CANN toolkit first}"

rm -rf build_out
cmake -S . -B build_out -DASCEND_COMPUTE_UNIT="$soc"
cmake --build build_out --target binary package --parallel "$(nproc)"
