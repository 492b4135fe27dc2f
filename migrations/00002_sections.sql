-- +goose Up

-- A file of many faults now gives one document for each, so the index is emptied. Without its
-- meta rows it covers no folder, and the next command fills it, even one that asks for no refresh.
DELETE FROM meta;
DELETE FROM files;
DELETE FROM docs;
DELETE FROM texts;
DELETE FROM terms;
DELETE FROM words;
DELETE FROM word_pages;
INSERT INTO postings (postings) VALUES ('delete-all');

-- The heading of a section, or '' for any other document. title stays that of the file.
ALTER TABLE docs ADD COLUMN section TEXT NOT NULL DEFAULT '';
-- The lines of the file above the document's text. A note is listed and counted by the document that has none.
ALTER TABLE docs ADD COLUMN lines_before INTEGER NOT NULL DEFAULT 0;
