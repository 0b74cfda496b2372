-- name: watches
-- The rollups know how many dated posts there are, which spares counting them.
SELECT name AS watch, timezone,
    (
        SELECT coalesce(sum(negative + neutral + positive + left_out), 0)
        FROM store.daily WHERE kind = 'all' AND watch = name
    ) - (
        SELECT coalesce(sum(negative + neutral + positive + left_out), 0)
        FROM store.retired_tallies WHERE kind = 'all' AND watch = name
    ) + undated AS posts,
    undated,
    (SELECT max(posted_at) FROM store.posts WHERE watch = name) AS newest_post,
    (SELECT count(*) FROM store.gaps WHERE watch = name) AS gaps
FROM store.watches,
    LATERAL (SELECT count(*) AS undated FROM store.posts WHERE watch = name AND posted_at IS NULL) u
ORDER BY name;

-- name: live_sources
SELECT watch, source, at AS last_heartbeat, read_today, daily_cap
FROM store.heartbeats ORDER BY watch, source;

-- name: open_gaps
SELECT watch, source, started_at, reason FROM store.gaps WHERE ended_at IS NULL ORDER BY started_at;

-- name: rejects
SELECT watch, source, count(*) AS rejects, max(rejected_at) AS newest
FROM store.rejects GROUP BY 1, 2 ORDER BY newest DESC LIMIT 10;

-- name: imports
SELECT watch, import_id, started_at FROM store.imports ORDER BY started_at DESC LIMIT 20;
