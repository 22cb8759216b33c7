# Static Linux archives for amd64 and arm64, with checksums: make release VERSION=v1.2.3
# The foreign architecture needs its cross compiler, and release-check needs qemu-user.

VERSION ?= $(shell git describe --tags --always --dirty)
DIST ?= dist
RELEASE_ARCHES ?= amd64 arm64

CC_amd64 ?= x86_64-linux-gnu-gcc
CC_arm64 ?= aarch64-linux-gnu-gcc
MACHINE_amd64 := x86_64
MACHINE_arm64 := aarch64

release_archive = opdev_$(VERSION)_linux_$(1).tar.gz
# The archives of one commit are the same bytes, whenever they are built.
release_time = $(shell git log -1 --format=%ct 2>/dev/null || echo 0)

.PHONY: release release-check

release: $(RELEASE_ARCHES:%=release-build-%)
	cd $(DIST) && sha256sum $(foreach arch,$(RELEASE_ARCHES),$(call release_archive,$(arch))) > checksums.txt

release-build-%:
	@command -v $(CC_$*) > /dev/null || { echo "$(CC_$*) is missing; install it, or set CC_$*" >&2; exit 1; }
	mkdir -p $(DIST)/$*
	CGO_ENABLED=1 GOOS=linux GOARCH=$* CC=$(CC_$*) go build -trimpath -buildvcs=false -tags netgo,osusergo \
		-ldflags '-s -w -linkmode external -extldflags -static -X github.com/ascend-opdev/opdev/internal/cli.version=$(VERSION)' \
		-o $(DIST)/$*/ ./cmd/opdev-hook ./cmd/opdev-action
	tar --owner=0 --group=0 --numeric-owner --mode=755 --mtime=@$(release_time) --use-compress-program='gzip -n' \
		-cf $(DIST)/$(call release_archive,$*) -C $(DIST)/$* opdev-action opdev-hook

release-check: $(RELEASE_ARCHES:%=release-run-%)

# Runs what the archive holds. qemu is given no C library, so a program that is not static fails here.
release-run-%: emulator = $(if $(filter $(MACHINE_$*),$(shell uname -m)),,qemu-$(MACHINE_$*))
release-run-%: release
	cd $(DIST) && sha256sum --check --quiet checksums.txt
	rm -rf $(DIST)/$* && mkdir $(DIST)/$* && tar -xzf $(DIST)/$(call release_archive,$*) -C $(DIST)/$*
	$(emulator) $(DIST)/$*/opdev-action --version | grep -F '$(VERSION)'
	cp -R examples $(DIST)/$*/examples
	cd $(DIST)/$*/examples && git init -q && $(emulator) ../opdev-hook check --all && $(emulator) ../opdev-hook status swish
	rm -rf $(DIST)/$*/examples
