# Tests of the operator's page in a real browser. CHROMIUM names one that is not on PATH.

GO ?= go

.PHONY: browser-test chromium

browser-test: chromium
	CGO_ENABLED=0 $(GO) test -count=1 -tags browser -run '^TestBrowser' ./cmd/fieldnotes

chromium:
	@command -v "$${CHROMIUM:-chromium}" >/dev/null || { \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core fonts-noto-color-emoji; \
	} || { echo "Chromium is missing; install it, or name it with CHROMIUM=PATH" >&2; exit 1; }
