-- name: enlist
-- A new channel takes over what others have not accepted, since it may be a mended URL. A channel
-- that no monitor has named for a week is forgotten.
SELECT pg_advisory_xact_lock(hashtext('trackside.channels'));
INSERT INTO store.outbox (channel, alert_id)
SELECT channel, alert_id FROM unnest(:channels) AS channel, (
    SELECT alert_id FROM store.alerts
    WHERE alert_id IN (SELECT alert_id FROM store.outbox) AND :watch IN ('', watch)
    FOR KEY SHARE
) waiting
WHERE channel NOT IN (SELECT c.channel FROM store.channels c)
ON CONFLICT DO NOTHING;
INSERT INTO store.channels (channel, watch) SELECT unnest(:channels), :watch
ON CONFLICT (channel, watch) DO UPDATE SET named_at = now();
DELETE FROM store.channels WHERE named_at < now() - interval '7 days';
DELETE FROM store.outbox WHERE channel NOT IN (SELECT channel FROM store.channels);

-- name: lock
SET LOCAL idle_in_transaction_session_timeout = '60s';
SELECT pg_advisory_xact_lock(hashtext('trackside.outbox'), hashtext(:channel));

-- name: pending
SELECT alert_id, watch, kind, subject, summary, words, started_at, timezone,
    CASE kind WHEN 'urgent' THEN started_at ELSE least(ended_at, queued_at) END
        < now() - interval '5 minutes' AS is_late,
    due_at <= clock_timestamp() AS is_due, attempts,
    date_part('epoch', clock_timestamp() - queued_at) AS waited_seconds
FROM store.outbox
JOIN analyst.alerts USING (alert_id)
JOIN store.watches ON name = watch
WHERE channel = :channel
ORDER BY attempts, alert_id DESC LIMIT 5000;

-- name: samples
SELECT alert_id, array_agg(left(text, 500) ORDER BY rank) AS texts FROM analyst.alert_posts
WHERE alert_id = ANY(:alert_ids) AND rank <= 3 GROUP BY alert_id;

-- name: remove
DELETE FROM store.outbox WHERE channel = :channel AND alert_id = ANY(:alert_ids);

-- name: postpone
UPDATE store.outbox SET attempts = attempts + 1,
    due_at = clock_timestamp() + interval '1 second' * 2 ^ least(attempts, 6)
WHERE channel = :channel AND alert_id = ANY(:alert_ids);
