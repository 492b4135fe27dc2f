version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      # Files that are only read, and clean-up after the result is known.
      exclude-functions:
        - (*os.File).Close
        - (*database/sql.Rows).Close
        - (*fieldnotes/db.Index).Close
        - os.Remove
        - os.RemoveAll
    forbidigo:
      forbid:
        - { pattern: '^(os\.Chdir|context\.WithValue)$', msg: what a call needs is in its workspace }
        - pattern: '^safefile\.(Replace|Create|CreateWithMode|Remove|Update|UpdateShared|AppendLine|Claim)$'
          msg: a store is written through exporter
        - pattern: '^os\.(Create|WriteFile|Rename|Remove|RemoveAll|Mkdir|MkdirAll|Truncate|Chtimes)$'
          msg: a store is written through exporter
    misspell:
      locale: UK
      mode: restricted
    # The import arrows of docs/architecture.md. Each rule lists what is denied, and tests may
    # import anything. A longer "allow" entry outranks a shorter "deny".
    depguard:
      rules:
        doors:
          list-mode: lax
          files: ["**/internal/front/**", "**/internal/agent/**", "**/internal/tool/**", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/front, desc: only cmd imports a front end }
            - { pkg: fieldnotes/db, desc: doors go through app }
            - { pkg: fieldnotes/migrations, desc: doors go through app }
            - { pkg: fieldnotes/importer, desc: doors go through app }
            - { pkg: fieldnotes/exporter, desc: doors go through app }
            - { pkg: fieldnotes/search, desc: doors go through app }
            - { pkg: fieldnotes/internal/index, desc: doors go through app }
        agent:
          list-mode: lax
          files: ["**/internal/agent/**", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/tool, desc: the doctor's tool asks how the agents are wired }
        below-doors:
          list-mode: lax
          files: ["**/internal/app/**", "**/internal/workspace/**", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/front, desc: operations do not know their doors }
            - { pkg: fieldnotes/internal/agent, desc: operations do not know their doors }
            - { pkg: fieldnotes/internal/tool, desc: operations do not know their doors }
        app:
          list-mode: lax
          files: ["**/internal/app/**", "!**/internal/app/find/**", "!$test"]
          deny:
            - { pkg: fieldnotes/db, desc: only app/find needs the index }
            - { pkg: fieldnotes/migrations, desc: only app/find needs the index }
            - { pkg: fieldnotes/importer, desc: only app/find needs the index }
            - { pkg: fieldnotes/search, desc: only app/find needs the index }
            - { pkg: database/sql, desc: only app/find needs the index }
        subjects:
          list-mode: lax
          files: ["**/internal/app/*/*.go", "!**/internal/app/{chat,triage}/*.go", "**/internal/workspace/**", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/app, desc: what spans subjects is composed in package app }
        format:
          list-mode: lax
          files: ["**/internal/format/**", "!$test"]
          allow: [fieldnotes/internal/fault, fieldnotes/internal/text/]
          deny:
            - { pkg: fieldnotes/, desc: a format stands alone }
            - { pkg: os, desc: "a format is pure: bytes, fs.FS and a time in, values out" }
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          allow: [fieldnotes/internal/fault, fieldnotes/internal/text/]
          deny:
            - { pkg: fieldnotes/, desc: a text package stands alone }
            - { pkg: os, desc: "a text package is pure: text in, values out" }
        below-workspace:
          list-mode: lax
          files:
            - "**/exporter/*.go"
            - "**/importer/*.go"
            - "**/internal/*/*.go"
            - "!**/internal/{agent,app,tool,workspace}/*.go"
            - "!$test"
          deny:
            - { pkg: fieldnotes/internal/front, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/agent, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/tool, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/app, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/workspace, desc: the arrows point the other way }
            - { pkg: fieldnotes/exporter, desc: only the workspace and the operations write }
            - { pkg: fieldnotes/importer, desc: only app/find needs the index }
            - { pkg: fieldnotes/search, desc: only app/find needs the index }
        without-index:
          list-mode: lax
          files: ["**/exporter/*.go", "**/internal/*/*.go", "!**/internal/{facts,workspace}/*.go", "!$test"]
          deny:
            - { pkg: fieldnotes/db, desc: writes and listings never depend on the index }
        importer:
          list-mode: lax
          files: ["**/importer/*.go", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/format, desc: the importer knows formats through records }
        search:
          list-mode: lax
          files: ["**/search/*.go", "!$test"]
          allow: [fieldnotes/db, fieldnotes/internal/fault, fieldnotes/internal/index, fieldnotes/internal/text/]
          deny:
            - { pkg: fieldnotes/, desc: search knows only the index and the analyser }
        db:
          list-mode: lax
          files: ["**/db/*.go", "**/migrations/*.go", "!$test"]
          allow: [fieldnotes/migrations, fieldnotes/internal/index, fieldnotes/internal/fault, fieldnotes/internal/sys/safefile]
          deny:
            - { pkg: fieldnotes/, desc: db knows nothing of what it holds }
        sys:
          list-mode: lax
          files: ["**/internal/sys/**", "**/internal/fault/**", "!$test"]
          allow: [fieldnotes/internal/fault, fieldnotes/internal/sys/, fieldnotes/internal/text/]
          deny:
            - { pkg: fieldnotes/, desc: leaves import only leaves }
  exclusions:
    rules:
      # These write files that are no part of a store, or are the exporter itself.
      - linters: [forbidigo]
        text: safefile
        path: ^(exporter/|db/|internal/agent/(setup/|wiring)|internal/app/chat/later|internal/app/schedule/|internal/sys/watched/startup|internal/workspace/failures)|_test\.go$
      - linters: [forbidigo]
        text: 'os\..*through exporter'
        path: ^(exporter/|db/|internal/(sys|dev)/|internal/agent/(setup/|wiring)|internal/app/(chat/later|patches/write|schedule/)|internal/front/cli/(editor|spool))|_test\.go$

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
