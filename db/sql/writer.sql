-- name: share_lock
-- Writers share this lock, and whoever deletes holds it alone. Otherwise a post and its deletion
-- could commit side by side, neither seeing the other.
SET LOCAL lock_timeout = '20s';
SELECT pg_advisory_xact_lock_shared(hashtext('trackside.posts'));

-- name: exclusive_lock
SET LOCAL lock_timeout = '20s';
SELECT pg_advisory_xact_lock(hashtext('trackside.posts'));

-- name: any_barred
SELECT EXISTS (SELECT FROM store.deletions) OR EXISTS (SELECT FROM store.retired_posts);

-- name: drop_deleted
-- A repost holds its original's text, so it goes with the original.
DELETE FROM staged s
WHERE EXISTS (SELECT FROM store.deletions) AND EXISTS (
    SELECT FROM store.deletions d
    WHERE d.post_id IN (s.post_id, s.repost_of) AND d.source = s.source AND d.watch IN (s.watch, '')
    OFFSET 0  -- look each post up, and never scan all deletions
);

-- name: drop_retired
DELETE FROM staged s
WHERE EXISTS (SELECT FROM store.retired_posts) AND EXISTS (
    SELECT FROM store.retired_posts
    WHERE fingerprint
        = store.fingerprint((SELECT pseudonym_key FROM store.secrets), s.watch, s.source, s.post_id)
    OFFSET 0
);

-- name: merge
INSERT INTO store.posts AS stored ({columns})
SELECT * FROM staged
ON CONFLICT (watch, source, post_id) DO UPDATE SET ({columns}) = ({excluded})
WHERE excluded.version > stored.version;

-- name: record_import
INSERT INTO store.imports (watch, import_id) VALUES (:watch, :import_id) ON CONFLICT DO NOTHING;

-- name: delete
-- Deletes the posts and their reposts, and remembers that they must stay deleted.
WITH wanted AS (
    SELECT * FROM unnest(
        CAST(:watches AS text[]), CAST(:sources AS text[]), CAST(:post_ids AS text[])
    ) AS wanted (watch, source, post_id)
),
remembered AS (
    INSERT INTO store.deletions (watch, source, post_id) SELECT * FROM wanted ON CONFLICT DO NOTHING
),
keys AS (
    SELECT name AS watch, source, post_id FROM wanted JOIN store.watches ON watch IN (name, '')
)
DELETE FROM store.posts
WHERE (watch, source, post_id) IN (
    SELECT * FROM keys
    UNION ALL
    SELECT p.watch, p.source, p.post_id
    FROM keys k
    JOIN store.posts p ON (p.watch, p.source, p.repost_of) = (k.watch, k.source, k.post_id)
);

-- name: reject
INSERT INTO store.rejects (digest, watch, source, location, raw, reason, import_id)
VALUES (
    sha256(convert_to(concat_ws('/', :watch, :location, ''), 'UTF8') || :raw),
    nullif(:watch, :no_watch), :source, :location, :raw, :reason, :import_id
)
ON CONFLICT DO NOTHING;

-- name: gap
-- An open gap that arrives late does not reopen a closed one.
INSERT INTO store.gaps AS known VALUES (:watch, :source, :started_at, :ended_at, :reason)
ON CONFLICT (watch, source, started_at) DO UPDATE SET ended_at = :ended_at, reason = :reason
WHERE known.ended_at IS NULL OR excluded.ended_at > known.ended_at;

-- name: heartbeat
INSERT INTO store.heartbeats AS known VALUES (:watch, :source, :at, :read_today, :daily_cap)
ON CONFLICT (watch, source) DO UPDATE SET at = :at, read_today = :read_today, daily_cap = :daily_cap
WHERE excluded.at >= known.at;

-- name: analyse
ANALYZE (SKIP_LOCKED) store.posts (watch, source, post_id, posted_at, counted, urgent, sentiment);
