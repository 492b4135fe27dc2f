# Patches against the real package managers. Needs Node 20 or later, and npm.
MANAGERS := pnpm@10.34.10 @yarnpkg/cli-dist@4.19.0 bun@1.5.0 patch-package@8.0.1
MANAGERS_DIR := .tools/managers

.PHONY: manager-test

manager-test: $(MANAGERS_DIR)/installed
	$(TEST) ./cmd/fieldnotes -run TestRealPackageManagers -managers "$(CURDIR)/$(MANAGERS_DIR)/node_modules/.bin"

$(MANAGERS_DIR)/installed: .ci/managers.mk
	mkdir -p $(MANAGERS_DIR)
	npm install --prefix $(MANAGERS_DIR) --no-package-lock --no-audit --no-fund $(MANAGERS)
	touch $@
