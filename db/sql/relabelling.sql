-- name: resume_point
SELECT source, post_id FROM store.relabelling WHERE watch = :watch AND model = :model;

-- name: next_posts
SELECT {fields} FROM store.posts
WHERE watch = :watch AND (source, post_id) > (:source, :post_id)
ORDER BY source, post_id LIMIT :most;

-- name: apply
-- A post edited meanwhile keeps the labels of its new text.
-- Each post is looked up by its key, since any other join would read them all for every batch.
SET LOCAL enable_hashjoin = off;
SET LOCAL enable_mergejoin = off;
UPDATE store.posts p SET ({labels}) = ({new_labels})
FROM staged s
WHERE (p.watch, p.source, p.post_id, p.version) = (s.watch, s.source, s.post_id, s.version)
    AND ({old_labels}) IS DISTINCT FROM ({new_labels});

-- name: save_resume_point
INSERT INTO store.relabelling VALUES (:watch, :model, :source, :post_id)
ON CONFLICT (watch) DO UPDATE SET model = :model, source = :source, post_id = :post_id;

-- name: finish
DELETE FROM store.relabelling WHERE watch = :watch;
