-- name: enlist
-- A new channel takes over what others have not accepted, since it may be a mended URL. A channel
-- that no monitor has named for a week is forgotten.
SELECT pg_advisory_xact_lock(hashtext('trackside.channels'));
WITH new AS (
    INSERT INTO store.channels (channel) SELECT unnest(:channels) ON CONFLICT DO NOTHING
    RETURNING channel
)
INSERT INTO store.outbox (channel, alert_id)
SELECT channel, alert_id FROM new, (
    SELECT alert_id FROM store.alerts WHERE alert_id IN (SELECT alert_id FROM store.outbox)
    FOR KEY SHARE
) waiting;
UPDATE store.channels SET named_at = now() WHERE channel = ANY(:channels);
DELETE FROM store.channels WHERE named_at < now() - interval '7 days';

-- name: lock
SET LOCAL idle_in_transaction_session_timeout = '60s';
SELECT pg_advisory_xact_lock(hashtext('trackside.outbox'), hashtext(:channel));

-- name: pending
SELECT alert_id, watch, kind, subject, summary, words, started_at, timezone,
    CASE kind WHEN 'urgent' THEN started_at ELSE least(ended_at, queued_at) END
        < now() - interval '5 minutes',
    due_at <= clock_timestamp(), attempts, date_part('epoch', clock_timestamp() - queued_at)
FROM store.outbox
JOIN analyst.alerts USING (alert_id)
JOIN store.watches ON name = watch
WHERE channel = :channel
ORDER BY attempts, alert_id DESC LIMIT 5000;

-- name: samples
SELECT alert_id, array_agg(left(text, 500) ORDER BY rank) FROM analyst.alert_posts
WHERE alert_id = ANY(:alert_ids) AND rank <= 3 GROUP BY alert_id;

-- name: remove
DELETE FROM store.outbox WHERE channel = :channel AND alert_id = ANY(:alert_ids);

-- name: postpone
UPDATE store.outbox SET attempts = attempts + 1,
    due_at = clock_timestamp() + interval '1 second' * 2 ^ least(attempts, 6)
WHERE channel = :channel AND alert_id = ANY(:alert_ids);
