GO ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LINT_VERSION := v2.15.0
LINT := .tools/golangci-lint-$(LINT_VERSION)

.PHONY: build demo test race lint bench eval clean

build:
	@CGO_ENABLED=0 $(GO) build -trimpath -tags urfave_cli_no_docs -ldflags '-s -w -X main.version=$(VERSION)' -o bin/fieldnotes ./cmd/fieldnotes

demo: build
	bin/fieldnotes --store docs/example search < docs/example/paste.log

test:
	CGO_ENABLED=0 $(GO) test ./...

# The race detector needs cgo, and so a C compiler; the program does not.
race:
	CGO_ENABLED=1 $(GO) test -race ./...

lint: $(LINT)
	$(GO) vet ./...
	$(LINT) run ./...

$(LINT):
	GOBIN=$(CURDIR)/.tools $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv .tools/golangci-lint $@

SIZES ?= 1000,10000,100000
bench: build
	$(GO) run ./internal/dev/bench -sizes $(SIZES)

eval:
	$(GO) run ./internal/dev/eval "$(DATA)"

clean:
	rm -rf bin .tools
