-- name: next_day
SELECT watch, day,
    ARRAY(SELECT mark FROM store.unindexed u WHERE (u.watch, u.day) = (due.watch, due.day)) AS marks
FROM (
    SELECT watch, day FROM store.unindexed
    GROUP BY watch, day
    HAVING bool_or(posts IS NULL) OR sum(posts) >= 2000
        OR min(marked_at) <= now() - make_interval(secs => :wait_seconds)
        -- Only a day that is still going on is worth waiting for.
        OR day < store.unix_second(now()) / 86400
    ORDER BY day DESC LIMIT 1
) due;

-- name: posts_of_day
-- The labels are the terms that db/selection.py and db/desk.py ask for.
SELECT store.unix_second(posted_at) % 86400 AS second, text,
    concat_ws(
        E'\n', 'lang:' || lang, 'sentiment:' || sentiment, 'intent:' || intent,
        CASE WHEN NOT counted THEN 'left out' END, CASE WHEN urgent THEN 'is urgent' END,
        'author:' || coalesce(author, author_id),
        CASE WHEN voice = 'official' THEN concat('reply:', reply_to, E'\nto:', {addressee}) END,
        'topic:' || array_to_string(topics, E'\ntopic:'),
        'train:' || array_to_string(trains, E'\ntrain:'),
        'station:' || array_to_string(stations, E'\nstation:'),
        'place:' || array_to_string(places, E'\nplace:'),
        'utility:' || array_to_string(utilities, E'\nutility:')
    ) AS labels
FROM store.posts p
WHERE watch = :watch
    AND posted_at >= to_timestamp(:day * 86400.0) AND posted_at < to_timestamp((:day + 1) * 86400.0);

-- name: unmark
DELETE FROM store.unindexed WHERE watch = :watch AND day = :day AND mark = ANY(:marks);

-- name: save_day
-- Two builds of one day share a mark, so only one of them gets here.
DELETE FROM store.search_index WHERE watch = :watch AND day = :day;
INSERT INTO store.search_index
SELECT :watch, :day, * FROM unnest(CAST(:shards AS integer[]), CAST(:entries AS bytea[]));

-- name: shards
SELECT day, shard, entries
FROM unnest(CAST(:days AS integer[]), CAST(:shards AS integer[])) AS wanted (day, shard), LATERAL (
    SELECT entries FROM store.search_index
    WHERE watch = :watch AND day = wanted.day AND shard = wanted.shard OFFSET 0
) found;

-- name: unindexed
SELECT day, min(first_second), max(last_second) + 1 FROM store.unindexed
WHERE watch = :watch AND day = ANY(:days) GROUP BY day;

-- name: is_behind
SELECT sum(coalesce(posts, 10000)) > 50000 FROM store.unindexed WHERE watch = :watch;
