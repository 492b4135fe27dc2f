# Tests of the operator's page in real browsers. CHROMIUM and FIREFOX name ones that are not on PATH.

AXE_VERSION := 4.14.1
AXE_DIR := .tools/axe-$(AXE_VERSION)
AXE := $(AXE_DIR)/node_modules/axe-core/axe.min.js

# Chromium runs every test, and Firefox the main flows. BROWSERS=chromium leaves it out.
BROWSERS ?= chromium firefox
WITH_FIREFOX = $(filter firefox,$(BROWSERS))

.PHONY: browser-test

browser-test: $(AXE)
	.ci/install "$${CHROMIUM:-chromium}:chromium fonts-dejavu-core fonts-noto-color-emoji fonts-wqy-microhei" \
		$(if $(WITH_FIREFOX),"$${FIREFOX:-firefox-esr}:firefox-esr")
	AXE="$(CURDIR)/$(AXE)" $(TEST) -count=1 -tags browser,urfave_cli_no_docs -run '^TestBrowser' \
		$(if $(WITH_FIREFOX),,-skip '^TestBrowser/^firefox$$') ./cmd/fieldnotes

$(AXE):
	mkdir -p $(AXE_DIR)
	npm install --prefix $(AXE_DIR) --no-package-lock --no-audit --no-fund --ignore-scripts axe-core@$(AXE_VERSION)
