#!/bin/bash
# The step of action.yml: installs opdev-action, and turns the inputs into its arguments.
set -euo pipefail

arguments=("$INPUT_COMMAND" --base "$INPUT_BASE")
judging=(--publish="$INPUT_PUBLISH" --allow-unsupported="$INPUT_ALLOW_UNSUPPORTED")
case $INPUT_COMMAND in
plan)
	arguments+=(--format github)
	;;
run)
	arguments+=("${judging[@]}" --device "$INPUT_DEVICE" --python "$INPUT_PYTHON" --out "${INPUT_OUT:-$RUNNER_TEMP/opdev-out}")
	[ -z "$INPUT_SHARD" ] || arguments+=(--shard "$INPUT_SHARD")
	operators=${INPUT_OPERATORS//，/,}
	set -f
	for operator in ${operators//[,$'\r']/ }; do
		arguments+=(--op "$operator")
	done
	;;
build)
	arguments+=(--chip "$INPUT_CHIP" --python "$INPUT_PYTHON" --out "${INPUT_OUT:-$RUNNER_TEMP/opdev-out}")
	;;
report)
	arguments+=("${judging[@]}" --comment-only="$INPUT_COMMENT_ONLY" --out "${INPUT_OUT:-$RUNNER_TEMP/opdev-report}" --)
	while read -r folder; do
		[ -z "$folder" ] || arguments+=("$folder")
	done <<<"${INPUT_RESULTS//$'\r'/}"
	;;
*)
	echo "opdev: the input command must be plan, build, run or report" >&2
	exit 2
	;;
esac

binary=$(GITHUB_TOKEN='' sh "$(dirname "$0")/install.sh" "$RUNNER_TEMP/opdev-bin")
exec "$binary" "${arguments[@]}"
