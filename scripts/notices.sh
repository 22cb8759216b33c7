#!/bin/sh
# Prints the licences of all that a release's static programs link.
set -eu
cd "$(dirname "$0")/.."

heading() { printf '\n\n======== %s\n\n' "$*"; }

echo "opdev-hook and opdev-action contain the following software, unchanged."
echo "The source of each Go module is at its path and version; go mod download fetches it."

heading "Go $(go env GOVERSION)"
root=$(go env GOROOT)
cat "$root/LICENSE" 2>/dev/null || cat "$root/../LICENSE"

modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/...)
echo "$modules" | sort -u | while read -r module dir; do
	files=$(cd "$dir" && find . -name testdata -prune -o -type f ! -name '*.go' \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -print | sort)
	[ -n "$files" ] || { echo "$module has no licence file; find out its terms before a release" >&2 && exit 1; }
	for file in $files; do
		heading "$module, ${file#./}"
		cat "$dir/$file"
	done
done

heading "The GNU C Library, $(getconf GNU_LIBC_VERSION)"
echo "It is linked statically, under the GNU Lesser General Public License, version 2.1 or later."
echo "Its source is at https://www.gnu.org/software/libc/. To link another copy, run make release in opdev's source."
echo
cat "${LGPL_TEXT:-/usr/share/common-licenses/LGPL-2.1}"
