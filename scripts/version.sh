#!/bin/sh
# Prints the version of this source: its tag, its commit after a tag, or its commit alone.
set -eu
cd "$(dirname "$0")/.."

# git archive fills these in, and a forge's source downloads are made with it.
# shellcheck disable=SC2016
described='$Format:%(describe:tags)$' commit='$Format:%h$'

# Without a .git of its own, git would describe whatever repository this folder lies in.
if [ -e .git ] && env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE git describe --tags --always --dirty 2>/dev/null; then
	exit
fi
for version in "$described" "$commit" devel; do
	case $version in
	"" | *%*) ;;
	*) echo "$version" && exit ;;
	esac
done
