-- name: keep_rollups
SET LOCAL trackside.retiring = on;

-- name: retire
-- A post without a time ages from when it was received.
WITH old AS (
    SELECT found.* FROM store.watches, LATERAL (
        SELECT ctid FROM store.posts
        WHERE watch = name AND (posted_at < :cutoff OR posted_at IS NULL AND received_at < :cutoff)
    ) found
    LIMIT :most
),
gone AS (
    DELETE FROM store.posts WHERE ctid = ANY(ARRAY(SELECT * FROM old)) RETURNING *
),
kept AS (
    INSERT INTO store.retired_tallies AS r
    SELECT t.watch, kind, at, key, t.lang,
        sum(negative), sum(neutral), sum(positive), sum(left_out)
    FROM gone p, date_bin('15 minutes', posted_at, 'epoch') quarter, store.tallies(
        p.watch, quarter, quarter, p.counted, p.sentiment, p.lang, p.model,
        p.topics, p.trains, p.stations, p.places, p.utilities, p.hashtags
    ) t
    WHERE posted_at IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT (watch, kind, at, key, lang) DO UPDATE SET
        negative = r.negative + excluded.negative,
        neutral = r.neutral + excluded.neutral,
        positive = r.positive + excluded.positive,
        left_out = r.left_out + excluded.left_out
)
INSERT INTO store.retired_posts
SELECT store.fingerprint(pseudonym_key, watch, source, post_id)
FROM gone, store.secrets;

-- name: drop_rejects
DELETE FROM store.rejects WHERE rejected_at < :cutoff;
