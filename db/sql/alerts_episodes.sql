-- name: drop_alarms
DELETE FROM store.alarms
WHERE (watch, kind) = (:watch, :kind) AND dimension = ANY(:dimensions)
    AND last BETWEEN :first AND :last
RETURNING dimension, key, topic, first, last, observed, expected;

-- name: add_alarms
INSERT INTO store.alarms (watch, kind, dimension, key, topic, first, last, observed, expected)
SELECT :watch, :kind, * FROM unnest(:dimension, :key, :topic, :first, :last, :observed, :expected);

-- name: alarms
SELECT dimension, key, topic, first, last, observed, expected
FROM store.alarms
JOIN unnest(CAST(:dimension AS text[]), CAST(:key AS text[]), CAST(:topic AS text[]))
    AS wanted (dimension, key, topic) USING (dimension, key, topic)
WHERE (watch, kind) = (:watch, :kind);

-- name: raised
SELECT dimension, key, topic, alert_id, paged, store.bin(started_at), last_bin, observed, expected
FROM store.alerts
JOIN unnest(CAST(:dimension AS text[]), CAST(:key AS text[]), CAST(:topic AS text[]))
    AS wanted (dimension, key, topic) USING (dimension, key, topic)
WHERE (watch, kind) = (:watch, :kind) AND last_bin IS NOT NULL
ORDER BY alert_id;

-- name: raise
INSERT INTO store.alerts (
    watch, kind, dimension, key, topic, subject, started_at, last_bin, ended_at, observed, expected
)
VALUES (
    :watch, :kind, :dimension, :key, :topic, store.subject(:dimension, :key, :topic),
    store.bin_start(:first), :last, CASE WHEN NOT :is_open THEN store.bin_start(:last + 1) END,
    :observed, :expected
);

-- name: update
UPDATE store.alerts SET started_at = store.bin_start(:first), last_bin = :last,
    ended_at = CASE WHEN NOT :is_open THEN store.bin_start(:last + 1) END,
    observed = :observed, expected = :expected, words = NULL
WHERE alert_id = :alert_id;

-- name: withdraw
DELETE FROM store.alerts WHERE alert_id = :alert_id AND NOT paged;
UPDATE store.alerts SET ended_at = least(store.bin_start(last_bin + 1), now())
WHERE alert_id = :alert_id AND ended_at IS NULL;

-- name: close_calm
UPDATE store.alerts SET ended_at = store.bin_start(last_bin + 1)
WHERE ended_at IS NULL AND kind = :kind AND last_bin + :calm < store.bin(now());
