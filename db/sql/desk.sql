-- name: around
-- What these people wrote, and what official accounts wrote to them or in answer to their posts.
SELECT {shown}
FROM {spans}, LATERAL (
    SELECT * FROM store.posts p
    WHERE p.watch = :watch AND {in_span} AND NOT p.is_repost AND CASE p.voice
        WHEN 'official' THEN p.reply_to = ANY(CAST(:post_ids AS text[]))
            OR {addressee} = ANY(CAST(:handles AS text[]))
        ELSE coalesce(p.author, p.author_id) = ANY(CAST(:authors AS text[])) END
    OFFSET 0
) p {with_handling}
LIMIT :most;

-- name: undated_replies
SELECT {shown} FROM store.posts p {with_handling}
WHERE p.watch = :watch AND p.posted_at IS NULL AND p.voice = 'official' AND NOT p.is_repost
    AND p.reply_to = ANY(CAST(:post_ids AS text[]))
LIMIT :most;

-- name: last_resolved
SELECT {shown}
FROM (
    SELECT * FROM store.handling WHERE watch = :watch AND resolved_at IS NOT NULL
    ORDER BY resolved_at DESC LIMIT 5000
) h, LATERAL (
    SELECT * FROM store.posts p
    WHERE (p.source, p.post_id) = (h.source, h.post_id) AND {matches} OFFSET 0
) p
ORDER BY resolved_at DESC LIMIT :most;

-- name: handle
-- Resolving a post acknowledges it too. The first time of each is kept.
INSERT INTO store.handling AS known
SELECT watch, source, post_id,
    CASE WHEN origin = 'replay' THEN received_at ELSE least(posted_at, received_at) END,
    now(), CASE WHEN :action = 'resolve' THEN now() END, nullif(:note, '')
FROM store.posts
WHERE watch = :watch
    AND (source, post_id) IN (SELECT * FROM unnest(CAST(:sources AS text[]), CAST(:post_ids AS text[])))
ORDER BY source, post_id
FOR KEY SHARE
ON CONFLICT (watch, source, post_id) DO UPDATE SET
    resolved_at = CASE WHEN :action <> 'reopen' THEN coalesce(known.resolved_at, excluded.resolved_at) END,
    note = coalesce(excluded.note, known.note);

-- name: response_times
SELECT count(*) AS acknowledged, count(resolved_at) AS resolved,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY acknowledged_at - waiting_since) AS to_acknowledge,
    percentile_cont(0.5) WITHIN GROUP (ORDER BY resolved_at - waiting_since) AS to_resolve
FROM store.handling WHERE watch = :watch AND acknowledged_at > now() - interval '24 hours';
