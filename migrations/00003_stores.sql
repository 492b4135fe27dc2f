-- +goose Up

-- 'user' for a document of the user's store that is searched beside a project's.
ALTER TABLE docs ADD COLUMN store TEXT NOT NULL DEFAULT 'project';
