-- +goose Up

-- What lint, INDEX.md and the links made of each note (see package facts). A row holds many notes, because they
-- are always read together, and a row at a time costs several times as much.
CREATE TABLE facts (
    subject TEXT NOT NULL,
    seal    INTEGER NOT NULL,
    notes   BLOB NOT NULL
);
