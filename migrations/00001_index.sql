-- +goose Up

-- What the index mirrors, and running totals.
CREATE TABLE meta (
    key   TEXT PRIMARY KEY,
    value BLOB NOT NULL
) WITHOUT ROWID;

-- One row per mirrored file. key is a hash of the path, so a range of keys is a random share
-- of the files, which the importer compares only when that share's digest has changed.
CREATE TABLE files (
    key          INTEGER PRIMARY KEY,
    path         TEXT NOT NULL,
    stamp        INTEGER NOT NULL,
    hash         INTEGER NOT NULL,
    length       INTEGER NOT NULL, -- of a log, as far as it has been read
    problem      TEXT NOT NULL,
    problem_line INTEGER NOT NULL,
    skipped      INTEGER NOT NULL
);
CREATE INDEX files_with_problems ON files (path) WHERE problem != '';

-- What listings and filters need. The low bits of doc describe the document (see index.Doc).
CREATE TABLE docs (
    doc       INTEGER PRIMARY KEY,
    file      INTEGER NOT NULL,
    id        TEXT NOT NULL,
    kind      TEXT NOT NULL,
    type      TEXT NOT NULL,
    area      TEXT NOT NULL,
    status    TEXT NOT NULL,
    date      TEXT NOT NULL,
    sort_date TEXT NOT NULL,
    labels    TEXT NOT NULL, -- folded area and tags, for filters
    tags      TEXT NOT NULL,
    title     TEXT NOT NULL,
    summary   TEXT NOT NULL
);
CREATE INDEX docs_by_file ON docs (file);

CREATE TABLE texts (
    doc        INTEGER PRIMARY KEY,
    checksum   INTEGER NOT NULL,
    line       INTEGER NOT NULL,
    head_lines INTEGER NOT NULL,
    fix        TEXT NOT NULL,
    attached   TEXT NOT NULL,
    text       TEXT NOT NULL
);

-- Which documents hold which term. Text is analysed in Go, and positions are never needed,
-- because the best candidates are scored from their text.
CREATE VIRTUAL TABLE postings USING fts5 (
    terms, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_.'"
);
INSERT INTO postings (postings, rank) VALUES ('hashsize', 16777216);

-- How many documents hold each term: known before a posting list is read, and a check on it.
CREATE TABLE terms (
    term TEXT PRIMARY KEY,
    docs INTEGER NOT NULL
) WITHOUT ROWID;

-- Every word as it is spelled, for matches inside words and for typos.
CREATE TABLE words (
    id   INTEGER PRIMARY KEY,
    word TEXT NOT NULL UNIQUE,
    uses INTEGER NOT NULL
);

-- The same words in runs of ids, one a line, which Go scans far faster than SQL scans rows.
CREATE TABLE word_pages (
    page         INTEGER PRIMARY KEY,
    only_numbers INTEGER NOT NULL, -- about half of the pages, which a search for letters skips
    words        TEXT NOT NULL
);
