-- name: correct
-- The trigger keep_correction copies the labels into the post, now and at every later change.
INSERT INTO store.corrections AS known (watch, source, post_id, sentiment, intent, urgent, topics)
SELECT watch, source, post_id, :sentiment, :intent, :urgent, CAST(:topics AS text[])
FROM store.posts WHERE (watch, source, post_id) = (:watch, :source, :post_id)
FOR NO KEY UPDATE
ON CONFLICT (watch, source, post_id) DO UPDATE SET
    sentiment = coalesce(excluded.sentiment, known.sentiment),
    intent = coalesce(excluded.intent, known.intent),
    urgent = coalesce(excluded.urgent, known.urgent),
    topics = coalesce(excluded.topics, known.topics),
    corrected_at = now();
UPDATE store.posts SET corrected = true WHERE (watch, source, post_id) = (:watch, :source, :post_id);

-- name: corrected_posts
SELECT text, c.sentiment, c.intent, c.urgent, c.topics
FROM store.corrections c JOIN store.posts USING (watch, source, post_id)
WHERE watch = :watch ORDER BY source, post_id;

-- name: uncorrected_posts
SELECT text, sentiment, intent, urgent, topics FROM store.posts
WHERE watch = :watch AND NOT corrected AND NOT is_repost ORDER BY posted_at DESC LIMIT :most;
