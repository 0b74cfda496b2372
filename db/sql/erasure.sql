-- name: by_id
-- An edited post on X is stored under its first id, and its link shows the latest.
SELECT DISTINCT source, post_id FROM store.posts
WHERE (post_id = ANY(:post_ids) OR version > 0 AND split_part(url, '/status/', 2) = ANY(:post_ids))
    AND (CAST(:source AS text) IS NULL OR source = :source);

-- name: by_author
-- A handle also finds what the same account wrote under another.
WITH named AS (
    SELECT source, post_id, author_id FROM store.posts
    WHERE (lower(ltrim(author, '@')) = lower(:author) OR author_id = :author)
        AND (CAST(:source AS text) IS NULL OR source = :source)
)
SELECT source, post_id FROM named
UNION
SELECT source, post_id FROM store.posts
WHERE (source, author_id) IN (SELECT source, author_id FROM named)
    -- In many archives, only its text says whom a repost repeats.
    OR is_repost AND starts_with(lower(text), 'rt @' || lower(:author) || ':')
        AND (CAST(:source AS text) IS NULL OR source = :source);

-- name: blank_rejects
-- The row stays, so that a replay finds its digest and does not store the bytes again.
UPDATE store.rejects SET raw = '', location = '', reason = 'erased'
WHERE EXISTS (
    SELECT FROM unnest(CAST(:patterns AS text[])) pattern WHERE encode(raw, 'escape') ~* pattern
);

-- name: forget_import
DELETE FROM store.imports
WHERE import_id = :import_id AND (CAST(:watch AS text) IS NULL OR watch = :watch);

-- name: undo_import
DELETE FROM store.rejects
WHERE import_id = :import_id AND (CAST(:watch AS text) IS NULL OR watch = :watch);
DELETE FROM store.posts
WHERE import_id = :import_id AND (CAST(:watch AS text) IS NULL OR watch = :watch);
