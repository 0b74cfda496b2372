-- Triggers keep the rollups equal to a recount, whichever statement changes the posts.

-- A tally is a signed change to the counts at some time. `kind` is topic, train, station, place,
-- utility, hashtag, or all, whose key is the model. Those of retired posts are kept by quarter of
-- an hour, since every time zone's hours are whole quarters.
CREATE TABLE store.retired_tallies (
    watch text COLLATE "C",
    kind text COLLATE "C",
    at timestamptz,
    key text COLLATE "C",
    lang text COLLATE "C",
    negative integer NOT NULL,
    neutral integer NOT NULL,
    positive integer NOT NULL,
    left_out integer NOT NULL,
    PRIMARY KEY (watch, kind, at, key, lang)
);
COMMENT ON TABLE store.retired_tallies IS
    'Counts of the posts that retention removed, kept so that a new time zone can regroup them.';

CREATE TABLE store.retired_posts (fingerprint uuid PRIMARY KEY);
COMMENT ON TABLE store.retired_posts IS
    'Keyed hashes of the posts that retention removed, so that a replay cannot count them twice.';

CREATE FUNCTION store.fingerprint(key bytea, watch text, source text, post_id text) RETURNS uuid
LANGUAGE sql STABLE PARALLEL SAFE
RETURN encode(
    substr(sha256(key || convert_to(ARRAY[watch, source, post_id]::text, 'UTF8')), 1, 16), 'hex'
)::uuid;

-- Hours and days are those of the watch. Only `all` and `topic` have hours and a language.
CREATE TABLE store.hourly (
    period timestamptz,
    negative integer NOT NULL,
    neutral integer NOT NULL,
    positive integer NOT NULL,
    left_out integer NOT NULL,
    watch text COLLATE "C",
    kind text COLLATE "C",
    key text COLLATE "C",
    lang text COLLATE "C",
    PRIMARY KEY (kind, watch, period, key, lang)
) WITH (fillfactor = 80);

CREATE TABLE store.daily (LIKE store.hourly INCLUDING ALL) WITH (fillfactor = 80);
ALTER TABLE store.daily ALTER period TYPE date;

-- What one post adds. Keys that have hours are put at `hour`, and the others at `day`: the coarser
-- these are, the fewer tallies remain after summing.
-- It takes columns because PostgreSQL 15 cannot plan this over a whole row.
CREATE FUNCTION store.tallies(
    watch text, hour timestamptz, day timestamptz, counted boolean, sentiment text, lang text,
    model text, topics text[], trains text[], stations text[], places text[], utilities text[],
    hashtags text[]
) RETURNS SETOF store.retired_tallies
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT watch, keys.*,
        (counted AND sentiment = 'negative')::integer,
        (counted AND sentiment = 'neutral')::integer,
        (counted AND sentiment = 'positive')::integer,
        (NOT counted)::integer
    FROM (
        SELECT 'all', hour, model, lang
        UNION ALL SELECT 'topic', hour, unnest(topics), lang WHERE cardinality(topics) > 0
        UNION ALL SELECT 'train', day, unnest(trains), '' WHERE cardinality(trains) > 0
        UNION ALL SELECT 'station', day, unnest(stations), '' WHERE cardinality(stations) > 0
        UNION ALL SELECT 'place', day, unnest(places), '' WHERE cardinality(places) > 0
        UNION ALL SELECT 'utility', day, unnest(utilities), '' WHERE cardinality(utilities) > 0
        UNION ALL SELECT 'hashtag', day, unnest(hashtags), '' WHERE cardinality(hashtags) > 0
    ) keys
$$;

-- Rows are locked in key order, so that writers queue and do not deadlock.
CREATE FUNCTION store.add_tallies(tallies store.retired_tallies[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    grain record;
    emptied tid[];
BEGIN
    FOR grain IN VALUES
        ('hourly', 'date_trunc(''hour'', at, timezone)', 'kind IN (''all'', ''topic'')'),
        ('daily', '(at AT TIME ZONE timezone)::date', 'true')
    LOOP
        EXECUTE format($sql$
            WITH changed AS (
                INSERT INTO store.%I AS r
                    (kind, watch, period, key, lang, negative, neutral, positive, left_out)
                SELECT kind, watch, %s, key, lang,
                    sum(negative), sum(neutral), sum(positive), sum(left_out)
                FROM unnest($1) JOIN store.watches ON name = watch
                WHERE %s
                GROUP BY 1, 2, 3, 4, 5
                ORDER BY 1, 2, 3, 4, 5
                ON CONFLICT (kind, watch, period, key, lang) DO UPDATE SET
                    negative = r.negative + excluded.negative,
                    neutral = r.neutral + excluded.neutral,
                    positive = r.positive + excluded.positive,
                    left_out = r.left_out + excluded.left_out
                RETURNING ctid, (negative, neutral, positive, left_out) = (0, 0, 0, 0) AS is_empty
            )
            SELECT array_agg(ctid) FROM changed WHERE is_empty
        $sql$, grain.column1, grain.column2, grain.column3) INTO emptied USING tallies;
        IF emptied IS NOT NULL THEN
            EXECUTE format('DELETE FROM store.%I WHERE ctid = ANY($1)', grain.column1) USING emptied;
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION store.count_changes() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sign integer = TG_ARGV[0];
BEGIN
    PERFORM store.add_tallies(array_agg(summed::store.retired_tallies))
    FROM (
        SELECT t.watch, t.kind, t.at, t.key, t.lang, sign * sum(t.negative),
            sign * sum(t.neutral), sign * sum(t.positive), sign * sum(t.left_out)
        FROM (
            SELECT changed.*,
                date_trunc('hour', posted_at, timezone) AS hour,
                date_trunc('day', posted_at, timezone) AS day
            FROM changed JOIN store.watches ON name = watch
            WHERE posted_at IS NOT NULL
            OFFSET 0  -- convert each post's time once, and not for each of its keys
        ) p, store.tallies(
            p.watch, p.hour, p.day, p.counted, p.sentiment, p.lang, p.model,
            p.topics, p.trains, p.stations, p.places, p.utilities, p.hashtags
        ) t
        GROUP BY 1, 2, 3, 4, 5
    ) summed
    HAVING count(*) > 0;
    RETURN NULL;
END $$;

CREATE TRIGGER count_inserted AFTER INSERT ON store.posts REFERENCING NEW TABLE changed
EXECUTE FUNCTION store.count_changes(1);
CREATE TRIGGER count_updated AFTER UPDATE ON store.posts REFERENCING NEW TABLE changed
EXECUTE FUNCTION store.count_changes(1);
CREATE TRIGGER uncount_updated AFTER UPDATE ON store.posts REFERENCING OLD TABLE changed
EXECUTE FUNCTION store.count_changes('-1');
CREATE TRIGGER uncount_deleted AFTER DELETE ON store.posts REFERENCING OLD TABLE changed
WHEN (current_setting('trackside.retiring', true) IS DISTINCT FROM 'on')
EXECUTE FUNCTION store.count_changes('-1');

CREATE FUNCTION store.regroup() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    LOCK store.posts IN EXCLUSIVE MODE;
    DELETE FROM store.hourly WHERE watch = NEW.name;
    DELETE FROM store.daily WHERE watch = NEW.name;
    -- A day at a time, since an array has to fit in memory.
    PERFORM store.add_tallies(array_agg(tally::store.retired_tallies))
    FROM (
        SELECT t.* FROM store.posts p, store.tallies(
            p.watch, p.posted_at, p.posted_at, p.counted, p.sentiment, p.lang, p.model,
            p.topics, p.trains, p.stations, p.places, p.utilities, p.hashtags
        ) t
        WHERE p.watch = NEW.name AND p.posted_at IS NOT NULL
        UNION ALL SELECT * FROM store.retired_tallies WHERE watch = NEW.name
    ) tally
    GROUP BY date_bin('1 day', at, 'epoch');
    RETURN NULL;
END $$;
CREATE TRIGGER regroup AFTER UPDATE ON store.watches
FOR EACH ROW WHEN (NEW.timezone <> OLD.timezone) EXECUTE FUNCTION store.regroup();
