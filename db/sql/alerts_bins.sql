-- name: lock
-- Monitors take turns at a watch, and one that freezes loses its turn.
SET LOCAL idle_in_transaction_session_timeout = '10min';
SET LOCAL jit = off;
SET LOCAL work_mem = '64MB';
SELECT pg_advisory_xact_lock(hashtext('trackside.alerts'), hashtext(:watch));
SELECT store.bin(clock_timestamp());

-- name: changed_weeks
SELECT DISTINCT watch, floor((first - {first_monday}) / {week}.0)::integer AS week
FROM store.changes WHERE stage = :stage AND watch = coalesce(:watch, watch)
ORDER BY week, watch;

-- name: take_changes
-- A row that a writer has locked is being merged into a new one, which the next pass takes.
WITH taken AS (
    DELETE FROM store.changes WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM store.changes
        WHERE (stage, watch) = (:stage, :watch) AND first BETWEEN :first AND :last
        FOR UPDATE SKIP LOCKED
    ))
    RETURNING day, first, last
)
SELECT min(first), max(last) FROM taken GROUP BY day ORDER BY day;

-- name: queue_quiet_sources
SELECT store.note_changes('recount', array_agg((watch, now, now)::store.span))
FROM store.heartbeats h, store.bin(least(at, now())) AS now
WHERE watch = coalesce(:watch, watch) AND at > now() - interval '5 minutes' AND NOT EXISTS (
    SELECT FROM store.bins b
    WHERE (b.watch, dimension, key, topic) = (h.watch, 'source', h.source, '')
        AND bin BETWEEN now - {hour} AND now
);

-- name: recount
-- A person counts for a subject unless they complained of it in the window before. That makes
-- bins add up to different people. A post with no author is a person of its own.
DELETE FROM store.bins WHERE watch = :watch AND bin BETWEEN :first AND :last;

INSERT INTO store.bins (watch, dimension, key, topic, bin, count)
SELECT :watch, 'source', source, '', store.bin(posted_at), count(*)
FROM store.posts
WHERE watch = :watch
    AND posted_at >= store.bin_start(:first) AND posted_at < store.bin_start(:last + 1)
GROUP BY source, store.bin(posted_at);

WITH complaints AS MATERIALIZED (
    SELECT store.bin(posted_at) AS bin, store.person(source, author_id, author, post_id) AS person,
        topics, trains, stations, places
    FROM store.posts
    WHERE watch = :watch AND counted AND sentiment = 'negative'
        AND posted_at >= store.bin_start(:first - {window})
        AND posted_at < store.bin_start(:last + 1)
),
named AS MATERIALIZED (
    SELECT bin, person, topics, 'train' AS dimension, unnest(trains) AS key
    FROM complaints WHERE trains <> '{}'
    UNION ALL
    SELECT bin, person, topics, 'station', unnest(stations) FROM complaints WHERE stations <> '{}'
    UNION ALL
    SELECT bin, person, topics, 'place', unnest(places) FROM complaints WHERE places <> '{}'
),
reports (dimension, key, topic, bin, person) AS (
    SELECT 'watch' COLLATE "C", '' COLLATE "C", '' COLLATE "C", bin, person FROM complaints
    UNION ALL SELECT 'topic', unnest(topics), '', bin, person FROM complaints
    UNION ALL SELECT dimension, key, '', bin, person FROM named
    UNION ALL SELECT dimension, key, unnest(topics), bin, person FROM named
),
spaced AS (
    SELECT *, bin - lag(bin) OVER (PARTITION BY person, dimension, key, topic ORDER BY bin) AS since
    FROM reports
)
INSERT INTO store.bins (watch, dimension, key, topic, bin, count, marks)
SELECT :watch, dimension, key, topic, bin, count(*),
    array_agg((person & 4095)::smallint) FILTER (WHERE topic <> '')
FROM spaced WHERE bin >= :first AND (since IS NULL OR since >= {window})
GROUP BY bin, dimension, key, topic;

SELECT store.note_changes('chronic', ARRAY[(:watch, :first, :last)::store.span]);

-- name: last_counted
SELECT coalesce(max(bin), 0) FROM store.bins WHERE watch = :watch AND bin <= :last;

-- name: posts
SELECT array_agg(bin), array_agg(count) FROM store.bins
WHERE (watch, dimension) = (:watch, 'source') AND key = coalesce(:source, key)
    AND bin BETWEEN :first AND :last;

-- name: gaps
-- A gap that is never closed must not blind the monitor for good.
SELECT * FROM (
    SELECT store.bin(started_at) AS first,
        store.bin(coalesce(ended_at, started_at + interval '1 day')) AS last
    FROM store.gaps WHERE watch = :watch
) gaps
WHERE last >= :first AND first <= :last;

-- name: busy_subjects
WITH busy AS MATERIALIZED (
    SELECT DISTINCT dimension, key FROM (
        SELECT dimension, key, bin, sum(count) OVER (
            PARTITION BY key, dimension ORDER BY bin RANGE {window} - 1 PRECEDING
        ) AS people
        FROM store.bins
        WHERE watch = :watch AND bin BETWEEN :first - {window} AND :last
            AND dimension = ANY(:dimensions) AND topic = ''
    ) windows
    WHERE people >= :least AND bin >= :first
)
SELECT dimension, key, series.*
FROM busy, LATERAL (
    SELECT array_agg(bin) AS bins, array_agg(count) AS counts FROM store.bins b
    WHERE (watch, b.dimension, b.key, topic) = (:watch, busy.dimension, busy.key, '')
        AND bin BETWEEN :origin AND :last
) series;

-- name: explained
-- The largest of the narrower surges, not their sum: one post can name a train and a station.
WITH hot AS MATERIALIZED (
    SELECT DISTINCT dimension, key, generate_series(first, last) AS bin FROM store.alarms
    WHERE (watch, kind) = (:watch, 'surge') AND dimension NOT IN ('watch', :dimension)
        AND last BETWEEN :first AND :last + {window}
),
shares AS (
    SELECT topic, bin, max(count) AS count
    FROM hot JOIN store.bins USING (dimension, key, bin)
    WHERE watch = :watch AND bin BETWEEN :first AND :last AND (topic = '') = (:dimension = 'watch')
    GROUP BY topic, bin
)
SELECT :dimension, topic, array_agg(bin), array_agg(count) FROM shares GROUP BY topic;

-- name: empty_stretches
-- A live source's last stretch runs to its newest heartbeat. For any other, a stretch of over a
-- week lies between two archives. A stopped listener has an alert of its own.
WITH inside AS (
    SELECT key AS source, bin FROM store.bins
    WHERE (watch, dimension) = (:watch, 'source') AND bin BETWEEN :first + 1 AND :last + 1
    UNION ALL
    SELECT source, store.bin(at) FROM store.heartbeats
    WHERE watch = :watch AND store.bin(at) BETWEEN :first + 1 AND :last + 1
),
heard AS (
    SELECT * FROM inside
    UNION ALL
    SELECT source, (
        SELECT max(bin) FROM store.bins
        WHERE (watch, dimension, key, topic) = (:watch, 'source', source, '') AND bin <= :first
    )
    FROM inside GROUP BY source
),
stretches AS (
    SELECT source, lag(bin) OVER (PARTITION BY source ORDER BY bin) + 1 AS first, bin - 1 AS last
    FROM heard WHERE bin IS NOT NULL
)
SELECT * FROM stretches s
WHERE last - first + 1 >= {hour}
    AND (
        last - first < {week}
        OR EXISTS (SELECT FROM store.heartbeats WHERE (watch, source) = (:watch, s.source))
    )
    AND NOT EXISTS (
        SELECT FROM store.alerts
        WHERE (watch, kind, key) = (:watch, 'silence', s.source)
            AND dimension IN ('listener', 'consumers')
            AND started_at < store.bin_start(s.last) - interval '5 minutes'
            AND coalesce(ended_at, now()) > store.bin_start(s.last) - interval '1 hour'
    )
ORDER BY source, first;

-- name: weekly_reports
SELECT floor((bin - {first_monday}) / {week}.0::float8)::integer, dimension, key, topic,
    min(bin), max(bin), array_agg(mark)
FROM store.bins, unnest(marks) AS mark
WHERE watch = :watch AND bin BETWEEN :first AND :last AND topic <> ''
GROUP BY 1, 2, 3, 4;
