version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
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
    misspell:
      locale: UK
      mode: restricted
    # The import arrows of docs/architecture.md. Each rule lists what is denied, and tests may
    # import anything. A longer "allow" entry outranks a shorter "deny".
    depguard:
      rules:
        front:
          list-mode: lax
          files: ["**/internal/front/**", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/front, desc: front ends do not import each other }
            - { pkg: fieldnotes/db, desc: front ends go through app }
            - { pkg: fieldnotes/migrations, desc: front ends go through app }
            - { pkg: fieldnotes/importer, desc: front ends go through app }
            - { pkg: fieldnotes/exporter, desc: front ends go through app }
            - { pkg: fieldnotes/search, desc: front ends go through app }
            - { pkg: fieldnotes/internal/index, desc: front ends go through app }
            - { pkg: fieldnotes/internal/shelf, desc: front ends go through app }
        app:
          list-mode: lax
          files: ["**/internal/app/**", "!**/internal/app/find/**", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/front, desc: operations do not know their doors }
            - { pkg: fieldnotes/db, desc: only app/find opens SQLite }
            - { pkg: fieldnotes/migrations, desc: only app/find opens SQLite }
            - { pkg: fieldnotes/importer, desc: only app/find opens SQLite }
            - { pkg: fieldnotes/search, desc: only app/find opens SQLite }
            - { pkg: fieldnotes/internal/index, desc: only app/find opens SQLite }
            - { pkg: database/sql, desc: only app/find opens SQLite }
        subjects:
          list-mode: lax
          files: ["**/internal/app/*/*.go", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/app, desc: what spans subjects is composed in package app }
            - { pkg: fieldnotes/internal/front, desc: operations do not know their doors }
        format:
          list-mode: lax
          files: ["**/internal/format/**", "!$test"]
          allow: [fieldnotes/internal/jsonio, fieldnotes/internal/plain, fieldnotes/internal/shellwords, fieldnotes/internal/text/, fieldnotes/internal/textfile]
          deny:
            - { pkg: fieldnotes/, desc: a format stands alone }
            - { pkg: os, desc: "a format is pure: bytes, fs.FS and a time in, values out" }
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          allow: [fieldnotes/internal/text/]
          deny:
            - { pkg: fieldnotes/, desc: a text package stands alone }
            - { pkg: os, desc: "a text package is pure: text in, values out" }
        kind:
          list-mode: lax
          files: ["**/internal/kind/**", "!$test"]
          allow: [fieldnotes/internal/format, fieldnotes/internal/jsonio, fieldnotes/internal/plain, fieldnotes/internal/text/, fieldnotes/internal/textfile]
          deny:
            - { pkg: fieldnotes/, desc: kind knows only the formats }
        exporter:
          list-mode: lax
          files: ["**/exporter/*.go", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/app, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/front, desc: the arrows point the other way }
            - { pkg: fieldnotes/db, desc: a write never depends on the index }
            - { pkg: fieldnotes/importer, desc: a write never depends on the index }
            - { pkg: fieldnotes/search, desc: a write never depends on the index }
            - { pkg: fieldnotes/internal/index, desc: a write never depends on the index }
        importer:
          list-mode: lax
          files: ["**/importer/*.go", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/app, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/front, desc: the arrows point the other way }
            - { pkg: fieldnotes/internal/format, desc: the importer knows formats through kind }
            - { pkg: fieldnotes/exporter, desc: the importer only reads }
            - { pkg: fieldnotes/search, desc: the arrows point the other way }
        search:
          list-mode: lax
          files: ["**/search/*.go", "!$test"]
          allow: [fieldnotes/db, fieldnotes/internal/fault, fieldnotes/internal/index, fieldnotes/internal/terms, fieldnotes/internal/plain, fieldnotes/internal/text]
          deny:
            - { pkg: fieldnotes/, desc: search knows only the index and the analyser }
        db:
          list-mode: lax
          files: ["**/db/*.go", "**/migrations/*.go", "!$test"]
          allow: [fieldnotes/migrations, fieldnotes/internal/index, fieldnotes/internal/fault, fieldnotes/internal/safefile]
          deny:
            - { pkg: fieldnotes/, desc: db knows nothing of what it holds }
        leaves:
          list-mode: lax
          files: ["**/internal/*/*.go", "!**/internal/app/*.go", "!$test"]
          deny:
            - { pkg: fieldnotes/internal/app, desc: leaves import only leaves }
            - { pkg: fieldnotes/internal/front, desc: leaves import only leaves }
            - { pkg: fieldnotes/db, desc: leaves import only leaves }
            - { pkg: fieldnotes/importer, desc: leaves import only leaves }
            - { pkg: fieldnotes/exporter, desc: leaves import only leaves }
            - { pkg: fieldnotes/search, desc: leaves import only leaves }

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
