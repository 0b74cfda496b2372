-- name: sentiment
SELECT sum(posts)::bigint AS posts, sum(negative)::bigint AS negative, sum(neutral)::bigint AS neutral,
    sum(positive)::bigint AS positive, sum(positive - negative)::float8 / sum(posts) AS net_sentiment,
    sum(left_out)::bigint AS left_out
FROM sentiment_daily WHERE watch = :watch;

-- name: topics_with_most_negative_posts
SELECT topic, sum(posts)::bigint AS posts, sum(negative)::bigint AS negative
FROM topics_daily WHERE watch = :watch GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 5;

-- name: worst_days_of_a_train
SELECT period AS day, train, negative
FROM trains_daily WHERE watch = :watch ORDER BY negative DESC, 1, 2 LIMIT 3;

-- name: regions_with_most_negative_posts
SELECT place, sum(posts)::bigint AS posts, sum(negative)::bigint AS negative
FROM places_daily WHERE watch = :watch GROUP BY 1 ORDER BY 3 DESC, 1 LIMIT 3;

-- name: newest_urgent_posts
SELECT to_char(posted_at AT TIME ZONE timezone, 'DD Mon HH24:MI') AS time, text
FROM posts JOIN watches USING (watch)
WHERE watch = :watch AND urgent AND counted ORDER BY posted_at DESC LIMIT 3;
