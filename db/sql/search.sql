-- name: extent
SELECT store.unix_second(min(posted_at)), store.unix_second(max(posted_at)) + 1
FROM store.posts p WHERE watch = :watch AND {in_period};

-- name: dated
SELECT {shown}
FROM (
    SELECT p.* FROM {spans}, LATERAL (
        SELECT * FROM store.posts p
        WHERE {in_span} AND {in_period} AND {matches} AND {is_waiting}
            AND (:after_time IS NULL
                OR (posted_at, source, post_id) < (:after_time, :after_source, :after_id))
        ORDER BY posted_at DESC, source DESC, post_id DESC LIMIT :most
    ) p
    ORDER BY n, posted_at DESC, source DESC, post_id DESC LIMIT :most
) p {with_handling}
ORDER BY p.posted_at DESC, p.source DESC, p.post_id DESC;

-- name: undated
SELECT {shown}
FROM (
    SELECT * FROM store.posts p
    WHERE posted_at IS NULL AND {matches} AND {is_waiting}
        AND (:after_id IS NULL OR (source, post_id) < (:after_source, :after_id))
    ORDER BY source DESC, post_id DESC LIMIT :most
) p {with_handling}
ORDER BY p.source DESC, p.post_id DESC;

-- name: by_key
SELECT {shown}
FROM unnest(CAST(:sources AS text[]), CAST(:post_ids AS text[])) WITH ORDINALITY AS k (source, id, n)
JOIN store.posts p ON (p.watch, p.source, p.post_id) = (:watch, k.source, k.id) {with_handling}
ORDER BY n;
