-- Fragments for other files. They call the table of posts `p`, and may use later fragments.
-- Parameters reach PostgreSQL as constants, so it drops the open filters before it plans.

-- name: in_period
p.posted_at >= coalesce(CAST(:start AS timestamptz), '-infinity')
AND p.posted_at < coalesce(CAST(:end AS timestamptz), 'infinity')

-- name: matches
p.watch = :watch
AND (:counted IS NULL OR p.counted = :counted)
AND (:urgent IS NULL OR p.urgent = :urgent)
AND (:lang IS NULL OR p.lang = :lang)
AND (:intent IS NULL OR p.intent = :intent)
AND (:sentiment IS NULL OR p.sentiment = :sentiment)
AND (:author IS NULL OR p.author = :author)
AND (:train IS NULL OR :train = ANY(p.trains))
AND (:station IS NULL OR :station = ANY(p.stations))
AND (:place IS NULL OR :place = ANY(p.places))
AND (:utility IS NULL OR :utility = ANY(p.utilities))
AND (:topic IS NULL OR :topic = ANY(p.topics))
AND (:query = '' OR p.text COLLATE "C" ~ ALL(CAST(:patterns AS text[])))

-- name: is_waiting
(:waiting IS NULL OR p.urgent = (:waiting = 'urgent') AND {needs_action} AND NOT EXISTS (
    SELECT FROM store.handling h
    WHERE (h.watch, h.source, h.post_id) = (p.watch, p.source, p.post_id)
        AND resolved_at IS NOT NULL
    OFFSET 0  -- look each post up, and never read all that was ever resolved
))

-- name: spans
unnest(CAST(:firsts AS bigint[]), CAST(:ends AS bigint[])) WITH ORDINALITY AS span (first, until, n)

-- name: in_span
p.posted_at >= to_timestamp(span.first) AND p.posted_at < to_timestamp(span.until)

-- name: shown
-- The fields of db.search.StoredPost, from `p` and its handling `h`.
p.source, p.post_id, p.posted_at, p.author, p.author_id, p.text, p.url, p.reply_to, p.lang, p.voice,
p.is_repost, p.counted, p.sentiment, p.intent, p.urgent, p.corrected, p.topics, p.trains, p.coaches,
p.stations, p.places, p.utilities, p.pnrs, {needs_action},
CASE WHEN p.voice = 'official' THEN {addressee} END,
h.waiting_since, h.acknowledged_at, h.resolved_at, h.note

-- name: with_handling
LEFT JOIN LATERAL (
    SELECT * FROM store.handling h
    WHERE (h.watch, h.source, h.post_id) = (p.watch, p.source, p.post_id) OFFSET 0
) h ON true

-- name: needs_action
p.counted AND (p.urgent OR p.intent = 'complaint' OR p.intent = 'request' AND p.sentiment = 'negative')

-- name: addressee
-- The handle that a post begins with. Older archives show no other sign of a reply.
lower(substring(left(p.text, 64) COLLATE "C" FROM '^\.?@([A-Za-z0-9_]+)'))
