#!/bin/sh
# Prints the path of a Python that has the named modules. Where there is none, it makes one
# under the user's cache folder, and leaves the user's own environments alone.
set -eu

own=${XDG_CACHE_HOME:-$HOME/.cache}/opdev/python

# Older PyTorch cannot do most float16 operations on a CPU.
fits() {
	candidate=$1
	shift
	TORCH_DEVICE_BACKEND_AUTOLOAD=0 "$candidate" -c '
import importlib.metadata, importlib.util, sys
version = tuple(int(part) for part in importlib.metadata.version("torch").split(".")[:2])
sys.exit(version < (2, 2) or not all(importlib.util.find_spec(name) for name in sys.argv[1:]))' "$@" 2>/dev/null
}

for python in "${OPDEV_PYTHON:-}" "$own/bin/python" python3 python; do
	if [ -n "$python" ] && fits "$python" "$@"; then
		command -v "$python"
		exit
	fi
	[ -z "$python" ] || [ "$python" != "${OPDEV_PYTHON:-}" ] || echo "OPDEV_PYTHON is passed over: it lacks PyTorch 2.2 or later, or one of: $*." >&2
done

echo "No Python here has $*. Making one in $own, which takes a few minutes and about 4 GB." >&2
# Triton's interpreter cannot run loops under numpy 2.4.
for maker in micromamba mamba conda python3; do
	command -v "$maker" >/dev/null || continue
	rm -rf "$own"
	if [ "$maker" = python3 ]; then
		python3 -m venv "$own" && "$own/bin/python" -m pip install --quiet torch 'numpy<2.4' triton pytest setuptools wheel
	else
		"$maker" create --yes --quiet --prefix "$own" --override-channels --channel conda-forge \
			python=3.13 pytorch-cpu 'numpy<2.4' triton pytest pip setuptools wheel
	fi >&2 || continue
	if fits "$own/bin/python" "$@"; then
		echo "$own/bin/python"
		exit
	fi
done

rm -rf "$own"
echo "Could not make a Python with $*. Install micromamba, or set OPDEV_PYTHON to an interpreter that has them." >&2
exit 3
