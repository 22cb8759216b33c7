#!/bin/sh
# Finds, downloads or builds opdev-action, and prints its path. The action and the GitLab component both call this.
#
#   install.sh DIR      DIR is a folder for what is downloaded or built
#
#   OPDEV_BINARY        a preinstalled opdev-action
#   OPDEV_VERSION       else the tag of a release, at OPDEV_RELEASE_URL/OPDEV_VERSION/
#   OPDEV_SHA256        its archives' checksums, one for each architecture in use; by default the release's own list
#
# With neither it takes opdev-action from PATH, or else builds the source that this script is part of.
set -eu

fail() {
	echo "opdev: $*" >&2
	exit 3
}

fetch() {
	curl --fail --silent --show-error --location --retry 3 --connect-timeout 20 --max-time 600 \
		--output "$dir/$1" "${OPDEV_RELEASE_URL%/}/$OPDEV_VERSION/$1" ||
		fail "cannot download $1 of $OPDEV_VERSION; check the version and the release URL, or preinstall opdev-action"
}

download() {
	case $(uname -sm) in
	"Linux x86_64") arch=amd64 ;;
	"Linux aarch64") arch=arm64 ;;
	*) fail "there is no release for $(uname -sm); use a Linux runner on amd64 or arm64" ;;
	esac
	archive=opdev_${OPDEV_VERSION}_linux_$arch.tar.gz
	fetch "$archive"
	expected=${OPDEV_SHA256:-}
	if [ -z "$expected" ]; then
		fetch checksums.txt
		expected=$(grep -F "$archive" "$dir/checksums.txt") || fail "checksums.txt does not list $archive; give its checksum as sha256"
	fi
	actual=$(sha256sum <"$dir/$archive") || fail "checking $archive needs sha256sum; install it, or preinstall opdev-action"
	actual=${actual%% *}
	printf '%s\n' "$expected" | grep -qiF "$actual" ||
		fail "$archive has the checksum $actual, which is not the expected one; check the version, the sha256 and the mirror"
	tar -xzf "$dir/$archive" -C "$dir" opdev-action || fail "cannot take opdev-action out of $archive; check the mirror"
}

build() {
	command -v go >/dev/null ||
		fail "building opdev-action needs Go and gcc; install them, put opdev-action on PATH, or name a release as version"
	cd "$(dirname "$0")/.."
	stamp="-X github.com/ascend-opdev/opdev/internal/cli.version=$(sh scripts/version.sh)"
	CGO_ENABLED=1 GOWORK=off go build -buildvcs=false -ldflags "$stamp" -o "$dir/opdev-action" ./cmd/opdev-action >&2 ||
		fail "opdev-action did not build; see above, or name a release as version"
}

mkdir -p "$1"
dir=$(cd "$1" && pwd)
if [ -n "${OPDEV_BINARY:-}" ]; then
	command -v "$OPDEV_BINARY" || fail "$OPDEV_BINARY is not a program on this runner; install it there, or leave binary empty"
elif [ -n "${OPDEV_VERSION:-}" ]; then
	download
	echo "$dir/opdev-action"
elif ! command -v opdev-action; then
	build
	echo "$dir/opdev-action"
fi
