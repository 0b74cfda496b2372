-- name: has_urgent
SELECT EXISTS (SELECT FROM store.urgent_queue WHERE watch = coalesce(:watch, watch));

-- name: raise_urgent
-- Live posts go first. Nothing here waits for a lock, so a writer is never deadlocked. A post that
-- is no longer urgent loses its alert, unless people were told of it.
SET LOCAL jit = off;
WITH queued AS MATERIALIZED (
    SELECT ctid, * FROM store.urgent_queue WHERE watch = coalesce(:watch, watch)
    ORDER BY pages DESC LIMIT :most FOR UPDATE SKIP LOCKED
),
taken AS MATERIALIZED (
    SELECT q.ctid AS place, q.pages, p.*, (
        SELECT alert_id FROM store.alert_posts a
        WHERE (a.watch, a.source, a.post_id) = (q.watch, q.source, q.post_id)
            AND (SELECT kind FROM store.alerts WHERE alert_id = a.alert_id) = 'urgent'
        LIMIT 1
    ) AS known
    FROM queued q, LATERAL (
        SELECT watch, source, post_id, urgent AND counted AS is_urgent,
            topics, trains, stations, places, coaches,
            CASE WHEN posted_at <= now() THEN posted_at ELSE received_at END AS at
        FROM store.posts WHERE (watch, source, post_id) = (q.watch, q.source, q.post_id)
        FOR KEY SHARE SKIP LOCKED
    ) p
),
dequeued AS (DELETE FROM store.urgent_queue WHERE ctid = ANY(ARRAY(SELECT place FROM taken))),
withdrawn AS (
    DELETE FROM store.alerts
    WHERE alert_id = ANY(ARRAY(SELECT known FROM taken WHERE NOT is_urgent)) AND NOT paged
),
new AS MATERIALIZED (
    SELECT nextval(pg_get_serial_sequence('store.alerts', 'alert_id')) AS alert_id, *,
        CASE
            WHEN trains <> '{}' THEN 'train'
            WHEN stations <> '{}' THEN 'station'
            WHEN places <> '{}' THEN 'place'
            ELSE 'watch'
        END AS dimension,
        coalesce(trains[1], stations[1], places[1], '') AS key,
        coalesce((
            SELECT topic FROM unnest(topics) topic
            ORDER BY array_position('{medical,safety,security,health,policing}', topic), topic
            LIMIT 1
        ), '') AS topic
    FROM taken WHERE is_urgent AND known IS NULL
    ORDER BY at, source, post_id
),
raised AS (
    INSERT INTO store.alerts (
        alert_id, watch, kind, dimension, key, topic, subject, started_at, ended_at, observed,
        words, paged
    ) OVERRIDING SYSTEM VALUE
    SELECT alert_id, watch, 'urgent', dimension, key, topic,
        CASE WHEN key || topic = '' THEN 'A call for help' ELSE store.subject(dimension, key, topic) END
            || coalesce(', coach ' || coaches[1], ''),
        at, at, 1, '{}', pages
    FROM new
),
linked AS (
    INSERT INTO store.alert_posts (alert_id, rank, watch, source, post_id)
    SELECT alert_id, 1, watch, source, post_id FROM new
)
SELECT (SELECT count(*) FROM new), (SELECT count(*) FROM taken);

-- name: heartbeats
-- Heartbeats come through the consumers. If another went on arriving, the fault is the listener's.
SELECT pg_advisory_xact_lock(hashtext('trackside.heartbeats'));

UPDATE store.alerts a SET ended_at = h.at
FROM store.heartbeats h
WHERE a.ended_at IS NULL AND dimension IN ('listener', 'consumers')
    AND (h.watch, h.source) = (a.watch, a.key) AND h.at > now() - interval '3 minutes';

INSERT INTO store.alerts (watch, kind, dimension, key, subject, started_at, observed, words, paged)
SELECT watch, 'silence', CASE WHEN is_listener THEN 'listener' ELSE 'consumers' END, source,
    CASE
        WHEN read_today >= daily_cap THEN format('The %s listener has reached its daily cap', source)
        WHEN is_listener THEN format('The %s listener has stopped', source)
        WHEN sources > 1 THEN 'The consumers or Kafka have stopped: no source is heard'
        ELSE format('The consumers, Kafka or the %s listener have stopped', source)
    END,
    at, 0, '{}', true
FROM store.heartbeats h, LATERAL (
    SELECT NOT :has_consumers OR max(at) > h.at + interval '90 seconds' AS is_listener,
        count(DISTINCT source) AS sources
    FROM store.heartbeats WHERE at > h.at - interval '90 seconds'
) others
WHERE watch = coalesce(:watch, watch) AND at <= now() - interval '3 minutes' AND NOT EXISTS (
    SELECT FROM store.alerts a
    WHERE ended_at IS NULL AND dimension IN ('listener', 'consumers')
        AND (a.watch, a.key) = (h.watch, h.source)
);

-- name: newest_post
SELECT date_part('epoch', max((
    SELECT max(posted_at) FROM store.posts WHERE watch = name AND posted_at <= now()
)))
FROM store.watches WHERE name = coalesce(:watch, name);

-- name: without_words
SELECT alert_id FROM store.alerts
WHERE words IS NULL AND watch = coalesce(:watch, watch) ORDER BY last_bin DESC;

-- name: take
SELECT alert_id, watch, kind, dimension, key, topic, store.bin(started_at) AS first,
    last_bin AS last,
    dimension = 'source' AND ended_at IS NULL AND (watch, key) IN (
        SELECT watch, source FROM store.heartbeats WHERE at > started_at
    ) AS is_live_silence
FROM store.alerts WHERE alert_id = :alert_id AND words IS NULL
FOR NO KEY UPDATE SKIP LOCKED;

-- name: evidence
-- One post a person, from a surge's fullest bins or a chronic problem's latest. They stay locked,
-- so that none is erased between lending its words and being recorded as their origin.
WITH fullest AS MATERIALIZED (
    SELECT bin, row_number() OVER (ORDER BY CASE :kind WHEN 'surge' THEN count END DESC, bin DESC) AS n
    FROM store.bins
    WHERE (watch, dimension, key, topic) = (:watch, :dimension, :key, :topic)
        AND bin BETWEEN :first AND :last AND :kind <> 'silence'
    ORDER BY n LIMIT 30
),
candidates AS (
    SELECT DISTINCT ON (person) n, p.* FROM fullest, LATERAL (
        SELECT source, post_id, posted_at, store.person(source, author_id, author, post_id) AS person
        FROM store.posts
        WHERE watch = :watch AND counted AND sentiment = 'negative'
            AND posted_at >= store.bin_start(bin) AND posted_at < store.bin_start(bin + 1)
            AND (:topic = '' OR :topic = ANY(topics))
            AND (:dimension = 'watch' OR :key = ANY(CASE :dimension
                WHEN 'topic' THEN topics WHEN 'train' THEN trains WHEN 'station' THEN stations
                ELSE places
            END))
        ORDER BY posted_at, source, post_id LIMIT 30
    ) p
    ORDER BY person, n, posted_at, source, post_id
)
SELECT source, post_id, p.*
FROM (SELECT * FROM candidates ORDER BY n, posted_at, source, post_id LIMIT 30) c, LATERAL (
    SELECT left(text, 1000) AS text, origin <> 'replay' AS is_live,
        posted_at > now() - interval '1 day' AS is_recent
    FROM store.posts WHERE (watch, source, post_id) = (:watch, c.source, c.post_id)
    FOR KEY SHARE SKIP LOCKED
) p
ORDER BY n, posted_at, source, post_id;

-- name: background
-- The chronic problems of one week share theirs, which is then read once.
SELECT left(text, 1000)
FROM store.posts, store.bin_start(CASE :kind WHEN 'chronic' THEN :last / 2016 * 2016 ELSE :first END) cut
WHERE watch = :watch AND counted AND posted_at < cut AND posted_at > cut - interval '28 days'
ORDER BY posted_at DESC, source, post_id LIMIT 200;

-- name: save_evidence
DELETE FROM store.alert_posts WHERE alert_id = :alert_id;
INSERT INTO store.alert_posts (alert_id, rank, watch, source, post_id)
SELECT :alert_id, rank, :watch, source, post_id
FROM unnest(CAST(:sources AS text[]), CAST(:post_ids AS text[]))
    WITH ORDINALITY AS chosen (source, post_id, rank);
UPDATE store.alerts SET words = CAST(:words AS text[]), paged = paged OR :is_news
WHERE alert_id = :alert_id;
