-- The comments on these views and their columns are in db/comments/.

CREATE VIEW public.posts AS
SELECT watch, source, post_id, posted_at, author, text, lang, hashtags, voice, is_repost, counted,
    sentiment, confidence, intent, urgent, topics, trains, stations, model, corrected,
    coaches, pnrs, phones, places, utilities,
    author_id, url, repost_of, reply_to, version, origin, received_at, import_id
FROM store.posts;

CREATE VIEW public.labels AS
SELECT watch, source, post_id, extra.*
FROM store.posts, jsonb_to_recordset(extras) AS extra (task text, label text, score real, model text)
WHERE extras IS NOT NULL;

CREATE VIEW public.rejects AS
SELECT watch, source, location, raw, reason, rejected_at, import_id FROM store.rejects;

CREATE VIEW public.gaps AS SELECT watch, source, started_at, ended_at, reason FROM store.gaps;

CREATE VIEW public.watches AS SELECT name AS watch, timezone FROM store.watches;

CREATE VIEW store.gap_hours AS
SELECT DISTINCT watch, period, (period AT TIME ZONE timezone)::date AS day
FROM store.gaps
JOIN store.watches ON name = watch,
    generate_series(
        date_trunc('hour', started_at, timezone),
        coalesce(ended_at, now()) - interval '1 microsecond',
        '1 hour'
    ) period;

CREATE VIEW store.gap_days AS SELECT DISTINCT watch, day AS period FROM store.gap_hours;

DO $$
DECLARE
    figures text = '
        negative + neutral + positive AS posts, negative, neutral, positive,
        (positive - negative)::float8 / nullif(negative + neutral + positive, 0) AS net_sentiment,
        left_out';
    sums text = '
        sum(negative) AS negative, sum(neutral) AS neutral, sum(positive) AS positive,
        sum(left_out) AS left_out';
    made record;
BEGIN
    -- A period that a gap left empty still has its row, so that it cannot pass for a calm one.
    FOR made IN VALUES ('hourly', 'gap_hours'), ('daily', 'gap_days') LOOP
        EXECUTE format($sql$
            CREATE VIEW public.sentiment_%1$s AS
            SELECT watch, period, %3$s, has_gap
            FROM (
                SELECT watch, period, %4$s, bool_or(is_gap) AS has_gap
                FROM (
                    SELECT watch, period, negative, neutral, positive, left_out, false AS is_gap
                    FROM store.%1$s WHERE kind = 'all'
                    UNION ALL SELECT watch, period, 0, 0, 0, 0, true FROM store.%2$s
                ) parts
                GROUP BY watch, period
            ) summed
        $sql$, made.column1, made.column2, figures, sums);
    END LOOP;

    FOR made IN VALUES
        ('topics', 'topic'), ('trains', 'train'), ('stations', 'station'),
        ('places', 'place'), ('utilities', 'utility'), ('hashtags', 'hashtag')
    LOOP
        EXECUTE format($sql$
            CREATE VIEW public.%1$s_daily AS
            SELECT watch, period, key COLLATE "default" AS %2$I, %3$s,
                (watch, period) IN (SELECT watch, period FROM store.gap_days) AS has_gap
            FROM (
                SELECT watch, period, key, %4$s
                FROM store.daily WHERE kind = %2$L
                GROUP BY watch, period, key
                HAVING sum(negative + neutral + positive + left_out) > 0
            ) summed
        $sql$, made.column1, made.column2, figures, sums);
    END LOOP;
END $$;
