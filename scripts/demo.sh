#!/bin/sh
# Shows the hook stopping a bad commit, then validates the example operators on the CPU, in a scratch repository.
set -eu

top=$(cd "$(dirname "$0")/.." && pwd)
python=$("$top/scripts/python.sh" torch)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

export PATH="$top/bin:$PATH" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Demo GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_NAME=Demo GIT_COMMITTER_EMAIL=demo@example.com
unset GITHUB_ACTIONS GITLAB_CI # the scratch repository is no CI job's

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

cp -R "$top/examples/." "$scratch"
cd "$scratch"
if ! "$python" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("triton"))'; then
	echo "$python has no Triton, so the Triton example is left out."
	rm -rf triton_ops
fi
git init -q
git add -A
git commit -qm 'Add the example library'

echo "== 1. The hook stops an operator that has code and no design"
show opdev-hook install
mkdir -p csrc/ops/mish/op_kernel
sed 's/swish/mish/g; s/Swish/Mish/g' csrc/ops/swish/op_kernel/swish.cpp >csrc/ops/mish/op_kernel/mish.cpp
git add -A
if show git commit -m 'Add mish'; then
	echo "The hook should have stopped this commit." >&2
	exit 1
fi
git reset -q --hard

printf '\n== 2. The examples run on the CPU device; the first run also compiles against PyTorch, for a minute or two\n'
show opdev-action run --device cpu --python "$python" --out "$top/opdev-out"
printf '\nTo run your own operators with this Python, set OPDEV_PYTHON to %s\n' "$python"
