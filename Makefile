GO ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PREFIX ?= $(HOME)/.local
BINARY ?= bin/fieldnotes
LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint-$(LINT_VERSION)

# Every target compiles alike, so that all share one build cache.
export CGO_ENABLED := 0
FLAGS := -trimpath -tags urfave_cli_no_docs
# Vetting is left to `make lint`. The compiler and linker spend much of their time collecting garbage.
TEST := GOGC=400 $(GO) test $(FLAGS) -vet=off -timeout 20m

.PHONY: build demo manual install uninstall dist test faults race race-all release-check fuzz lint bench bench-more eval fit clean

build:
	@$(GO) build $(FLAGS) -ldflags '-s -w -X main.version=$(VERSION)' -o "$(BINARY)" ./cmd/fieldnotes

demo: build
	@PATH="$(CURDIR)/bin:$$PATH" sh docs/demo.sh

manual:
	@rm -rf bin/share
	@$(GO) run $(FLAGS) ./internal/dev/manual bin/share "$(VERSION)"
	@mkdir -p bin/share/doc && cp -R docs bin/share/doc/fieldnotes

# install(1) replaces the file, so a server that is running keeps its own.
install: build manual
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share"
	install -m 755 "$(BINARY)" "$(DESTDIR)$(PREFIX)/bin/fieldnotes"
	cp -R bin/share/. "$(DESTDIR)$(PREFIX)/share"

# By name, because ~/.local/share/fieldnotes is where the user's own store may be.
uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -rf bin/fieldnotes share/doc/fieldnotes share/man/man1/fieldnotes.1 \
		share/bash-completion/completions/fieldnotes share/zsh/site-functions/_fieldnotes share/fish/vendor_completions.d/fieldnotes.fish

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
dist: manual
	.ci/dist dist "$(VERSION)" $(PLATFORMS)

# The slow tests of kills, full disks and limits are those whose names start with TestFault.
test:
	$(TEST) -skip '^TestFault' ./...

# The packages that have a test whose name matches $(1). Linking the others would take longer than the tests.
having = $(sort $(dir $(shell grep -rlE --include='*_test.go' '^func Test[[:alnum:]]*($(1))' .)))

faults:
	$(TEST) -run '^TestFault' $(call having,Fault)

# The race detector needs cgo, and so a C compiler; the program does not. `race` takes the tests whose
# names say that things run side by side, and those of the parts that have goroutines of their own.
SIDE_BY_SIDE := SideBySide|AtOnce|While|Crowd|MCP|RunningServerFollows|WatchedShellKeepsAFailure|RunKeeps|KeptIndex|LockFile
race:
	CGO_ENABLED=1 $(TEST) -race -run '$(SIDE_BY_SIDE)' $(call having,$(SIDE_BY_SIDE))

# The tests that stop one command after another are left out: they take long, and run no code side by
# side that the others do not.
race-all:
	CGO_ENABLED=1 $(TEST) -race -timeout 40m -skip '^TestFault(Killed|Operation)' ./...

release-check:
	GO="$(GO)" .ci/release-check

FUZZTIME ?= 2m
fuzz:
	.ci/fuzz $(FUZZTIME) "$(ONLY)"

lint: $(LINT)
	$(GO) vet -trimpath -tags agents,browser,fit ./...
	GOFLAGS=-trimpath $(LINT) run --build-tags agents,browser,fit ./...

$(LINT):
	GOBIN=$(CURDIR)/.tools $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv .tools/golangci-lint $@

SIZES ?= 1000,10000,100000
bench: build
	$(GO) run $(FLAGS) ./internal/dev/bench -sizes $(SIZES)
	$(GO) run $(FLAGS) ./internal/dev/bench -triage 1000

bench-more: build
	$(GO) run $(FLAGS) ./internal/dev/bench -stores -sizes $(SIZES)
	$(GO) run $(FLAGS) ./internal/dev/bench -hooks
	$(GO) run $(FLAGS) ./internal/dev/bench -growth
	$(GO) run $(FLAGS) ./internal/dev/bench -learn 1000
	$(GO) run $(FLAGS) ./internal/dev/bench -shell

eval:
	$(GO) run $(FLAGS) ./internal/dev/eval $(DATA)

# The first step writes its weights; the second prints those for search/model.go.
fit:
	$(GO) run $(FLAGS) ./internal/dev/fitlines -o internal/text/output/weights.bin $(OUTPUTS)
	$(GO) test -trimpath -tags fit -timeout 30m -v -run TestFit ./search -args -data "$(DATA)"

clean:
	rm -rf bin dist .tools

include .ci/agents.mk .ci/browser.mk .ci/managers.mk
