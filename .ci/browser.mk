# Tests of the operator's page in real browsers. CHROMIUM and FIREFOX name ones that are not on PATH.

GO ?= go
AXE_VERSION := 4.14.1
AXE_DIR := .tools/axe-$(AXE_VERSION)
AXE := $(AXE_DIR)/node_modules/axe-core/axe.min.js

.PHONY: browser-test browsers

browser-test: browsers $(AXE)
	AXE="$(CURDIR)/$(AXE)" CGO_ENABLED=0 $(GO) test -count=1 -tags browser -run '^TestBrowser' ./cmd/fieldnotes

browsers:
	@{ command -v "$${CHROMIUM:-chromium}" && command -v "$${FIREFOX:-firefox-esr}"; } >/dev/null || { \
		apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
			chromium firefox-esr fonts-dejavu-core fonts-noto-color-emoji fonts-wqy-microhei; \
	} || { echo "Chromium or Firefox is missing; install it, or name it with CHROMIUM=PATH or FIREFOX=PATH" >&2; exit 1; }

$(AXE):
	mkdir -p $(AXE_DIR)
	npm install --prefix $(AXE_DIR) --no-package-lock --no-audit --no-fund --ignore-scripts axe-core@$(AXE_VERSION)
