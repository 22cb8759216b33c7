# demo and test set up what they need, under the user's cache folder.

PREFIX ?= $(HOME)/.local
# Only the command line overrides this, since many CI images set VERSION to something of their own.
VERSION := $(shell scripts/version.sh)
STAMP = -X github.com/ascend-opdev/opdev/internal/cli.version=$(VERSION)
EMULATION = internal/device/cpu/emulation
FRAMEWORK = internal/device/cpu/framework
HOST = internal/device/cpu/host
GO_TEST = go test -count=1 -timeout 60m
PYTHON_FOR_TESTS = OPDEV_PYTHON=$$(scripts/python.sh torch numpy triton pytest pip setuptools) && export OPDEV_PYTHON

.PHONY: build install demo test race bench lint docs

build:
	go build -buildvcs=false -o bin/ ./cmd/...

install:
	CGO_ENABLED=1 GOBIN='$(PREFIX)/bin' go install -buildvcs=false -ldflags '$(STAMP)' ./cmd/...
	@command -v opdev-hook > /dev/null || echo 'Add $(PREFIX)/bin to PATH.'

demo: build
	@scripts/demo.sh

test: build
	$(PYTHON_FOR_TESTS) && $(GO_TEST) ./...

race: build
	$(PYTHON_FOR_TESTS) && $(GO_TEST) -race ./...

bench: build
	$(PYTHON_FOR_TESTS) && $(GO_TEST) -p 1 -run '^$$' -bench . ./...

lint:
	golangci-lint run ./...
	ruff check .
	scripts/mypy.sh
	clang-format --dry-run --Werror $$(git ls-files 'internal/device/*.h' 'internal/device/*.cpp' ':!*/testdata/*')
	g++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror -I $(EMULATION)/include $(EMULATION)/runtime/*.cpp $(EMULATION)/include/kernel_operator.h
	g++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror -I $(EMULATION)/include -I $(FRAMEWORK)/include -I $(HOST)/include $(FRAMEWORK)/*/*.cpp
	shellcheck .ci/run $$(git ls-files 'scripts/*.sh' 'examples/*.sh')

docs:
	OPDEV_UPDATE=1 $(GO_TEST) -run '^TestGenerated' ./internal/config ./internal/cli/hookcli

include release.mk
