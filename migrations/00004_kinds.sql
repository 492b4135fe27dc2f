-- +goose Up

-- The usual filters and the census read this, and not the titles and summaries of every document.
CREATE INDEX docs_by_kind ON docs (kind, type, status, store, lines_before);
