-- name: watches
-- The rollups outlive the posts, so they say which hours have figures.
SELECT name, timezone,
    (SELECT min(period) FROM store.hourly_parts WHERE kind = 'all' AND watch = name) AS first_hour,
    coalesce(
        -- A post with a mistaken date in the future must not pull every period there.
        (SELECT max(period) FROM store.hourly_parts WHERE kind = 'all' AND watch = name AND period <= now()),
        (SELECT max(period) FROM store.hourly_parts WHERE kind = 'all' AND watch = name)
    ) AS last_hour,
    (SELECT max(posted_at) FROM store.posts WHERE watch = name AND posted_at <= now()) AS newest_post,
    (SELECT max(at) FROM store.heartbeats WHERE watch = name) AS heartbeat,
    (SELECT max(started_at) FROM store.gaps WHERE watch = name AND ended_at IS NULL) AS gap_since,
    coalesce(
        (SELECT posted_at IS NULL FROM store.posts WHERE watch = name ORDER BY posted_at DESC LIMIT 1),
        false
    ) AS has_undated
FROM store.watches ORDER BY name;

-- name: series
SELECT period, {sums} FROM {rollup}
    AND kind = CASE WHEN :topic IS NULL THEN 'all' ELSE 'topic' END
    AND (:topic IS NULL OR key = :topic) AND (:lang IS NULL OR lang = :lang)
GROUP BY period;

-- name: totals
SELECT key, {sums} FROM {rollup} AND kind = :kind AND (:lang IS NULL OR lang = :lang)
    AND (:keys IS NULL OR key = ANY(CAST(:keys AS text[])))
GROUP BY key HAVING sum(negative + neutral + positive) > 0
ORDER BY 2 DESC, sum(negative + neutral + positive) DESC, key LIMIT :most;

-- name: models
-- The model that labelled most of each period's posts.
SELECT DISTINCT ON (period) period, key FROM {rollup} AND kind = 'all'
GROUP BY period, key ORDER BY period, sum(negative + neutral + positive + left_out) DESC, key;

-- name: languages
SELECT lang FROM {rollup} AND kind = 'all'
GROUP BY lang HAVING sum(negative + neutral + positive) > 0
ORDER BY sum(negative + neutral + positive) DESC, lang;

-- name: scan_limit
-- From when on the period has no more than so many posts.
SELECT posted_at + interval '1 microsecond' FROM store.posts p
WHERE :dated AND watch = :watch AND {in_period}
ORDER BY posted_at DESC OFFSET :most LIMIT 1;

-- name: recount
SELECT kind, key,
    count(*) FILTER (WHERE counted AND sentiment = 'negative'),
    count(*) FILTER (WHERE counted AND sentiment = 'neutral'),
    count(*) FILTER (WHERE counted AND sentiment = 'positive'),
    count(*) FILTER (WHERE NOT counted)
FROM store.posts p, LATERAL (
    SELECT 'all', ''
    UNION ALL SELECT 'topic', unnest(topics) WHERE topics <> '{}'
    UNION ALL SELECT 'train', unnest(trains) WHERE trains <> '{}'
    UNION ALL SELECT 'station', unnest(stations) WHERE stations <> '{}'
    UNION ALL SELECT 'place', unnest(places) WHERE places <> '{}'
    UNION ALL SELECT 'utility', unnest(utilities) WHERE utilities <> '{}'
) AS keys (kind, key)
WHERE {matches} AND CASE WHEN :dated THEN {in_period} ELSE posted_at IS NULL END
GROUP BY 1, 2 ORDER BY 3 DESC, count(*) FILTER (WHERE counted) DESC, 2;

-- name: gaps
SELECT started_at, coalesce(ended_at, now()) FROM store.gaps
WHERE watch = :watch AND started_at < :end AND coalesce(ended_at, now()) > :start;

-- name: urgent_posts
SELECT count(*) FROM store.posts p
WHERE urgent AND counted AND {matches}
    AND CASE WHEN :dated THEN {in_period} ELSE posted_at IS NULL END;

-- name: texts
-- From each of several stretches of the period, so that its last hour does not speak for all of it.
SELECT text FROM {spans}, LATERAL (
    SELECT text FROM (
        SELECT * FROM store.posts p WHERE watch = :watch AND {in_span}
        ORDER BY posted_at DESC LIMIT 1500
    ) p
    WHERE counted AND {matches} LIMIT :most
) found;

-- name: masked_text
SELECT store.mask(:text, public_handles) FROM store.watches WHERE name = :watch;
