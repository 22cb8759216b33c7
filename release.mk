# Static Linux archives for amd64 and arm64, with checksums. For one alone: make release RELEASE_ARCHES=amd64
# The foreign architecture needs its cross compiler, and release-check needs qemu-user.

DIST = dist
RELEASE_ARCHES = amd64 arm64

CC_amd64 ?= x86_64-linux-gnu-gcc
CC_arm64 ?= aarch64-linux-gnu-gcc
MACHINE_amd64 := x86_64
MACHINE_arm64 := aarch64

# The manual, with all that its pages link to.
RELEASE_FILES = 'README*' 'LICENSE*' docs examples templates 'internal/authoring/cifiles/*.yml' 'internal/authoring/cifiles/*.groovy'

release_archive = opdev_$(VERSION)_linux_$(1).tar.gz
# The archives of one commit are the same bytes, whenever they are built.
release_time = $(shell git log -1 --format=%ct)

.PHONY: release release-check

release: $(RELEASE_ARCHES:%=release-build-%)
	cd '$(DIST)' && sha256sum $(foreach arch,$(RELEASE_ARCHES),$(call release_archive,$(arch))) > checksums.txt

release-build-%:
	@test -e .git || { echo "a release is made from a git clone" >&2; exit 1; }
	@command -v $(CC_$*) > /dev/null || { echo "$(CC_$*) is missing; install it, set CC_$*, or leave $* out of RELEASE_ARCHES" >&2; exit 1; }
	rm -rf '$(DIST)/$*' && mkdir -p '$(DIST)/$*'
	CGO_ENABLED=1 GOOS=linux GOARCH=$* CC=$(CC_$*) go build -trimpath -buildvcs=false -tags netgo,osusergo \
		-ldflags '-s -w -linkmode external -extldflags -static $(STAMP)' -o '$(DIST)/$*/' ./cmd/...
	scripts/notices.sh > '$(DIST)/$*/NOTICES.txt'
	git ls-files -z $(RELEASE_FILES) | xargs -0 cp --parents -t '$(DIST)/$*'
	cd '$(DIST)/$*' && LC_ALL=C ls | tar --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX --mtime=@$(release_time) \
		--use-compress-program='gzip -n' -cf ../$(call release_archive,$*) --files-from=-

release-check: $(RELEASE_ARCHES:%=release-run-%)

# Runs what the archive holds. qemu is given no C library, so a program that is not static fails here.
release-run-%: emulator = $(if $(filter $(MACHINE_$*),$(shell uname -m)),,qemu-$(MACHINE_$*))
release-run-%: release
	cd '$(DIST)' && sha256sum --check --quiet checksums.txt
	rm -rf '$(DIST)/$*' && mkdir '$(DIST)/$*' && tar -xzf '$(DIST)/$(call release_archive,$*)' -C '$(DIST)/$*'
	cd '$(DIST)/$*' && grep -q tree-sitter NOTICES.txt && test -s docs/tutorial.md
	cd '$(DIST)/$*' && $(emulator) ./opdev-action --version | grep -Fx 'opdev-action version $(VERSION)'
	cd '$(DIST)/$*/examples' && git init -q && $(emulator) ../opdev-hook check --all && $(emulator) ../opdev-hook status swish
	rm -rf '$(DIST)/$*'
