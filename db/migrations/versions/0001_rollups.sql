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
-- A row holds many keys' tallies, because a row for each hashtag would cost as much as its post.
-- A period has a few such parts, which add up, so writers never wait for each other.
CREATE TYPE store.tally AS (
    negative integer, neutral integer, positive integer, left_out integer,
    key text COLLATE "C", lang text COLLATE "C"
);
CREATE TABLE store.hourly_parts (
    kind text COLLATE "C" NOT NULL,
    watch text COLLATE "C" NOT NULL,
    period timestamptz NOT NULL,
    size integer NOT NULL,
    tallies store.tally[] NOT NULL
);
ALTER TABLE store.hourly_parts ALTER tallies SET STORAGE EXTERNAL;
CREATE INDEX ON store.hourly_parts (kind, watch, period);

CREATE TABLE store.daily_parts (LIKE store.hourly_parts INCLUDING ALL);
ALTER TABLE store.daily_parts ALTER period TYPE date;

CREATE VIEW store.hourly AS
SELECT kind, watch, period, tally.* FROM store.hourly_parts, unnest(tallies) tally;
CREATE VIEW store.daily AS
SELECT kind, watch, period, tally.* FROM store.daily_parts, unnest(tallies) tally;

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

-- Where a period has eight parts, it merges each that is no larger than the smaller ones together,
-- so a tally is rewritten only a few times. `whole` merges them all, which leaves no trace of a
-- key that has gone.
CREATE FUNCTION store.add_parts(parts store.hourly_parts[], whole boolean) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
    grain record;
    added tid[];
BEGIN
    FOR grain IN VALUES
        ('hourly_parts', 'period', 'kind IN (''all'', ''topic'')'),
        ('daily_parts', '(period AT TIME ZONE timezone)::date', 'true')
    LOOP
        EXECUTE format($sql$
            WITH new AS (
                INSERT INTO store.%I SELECT kind, watch, %s, size, tallies
                FROM unnest($1) JOIN store.watches ON name = watch WHERE %s
                RETURNING ctid
            )
            SELECT array_agg(ctid) FROM new
        $sql$, grain.column1, grain.column2, grain.column3) INTO added USING parts;

        EXECUTE format($sql$
            WITH touched AS (SELECT DISTINCT kind, watch, period FROM store.%1$I WHERE ctid = ANY($1)),
            crowded AS (
                SELECT ctid FROM touched, LATERAL (
                    SELECT ctid, size, count(*) OVER () AS parts,
                        min(size) OVER () + sum(size) OVER (ORDER BY size ROWS UNBOUNDED PRECEDING) AS so_far
                    FROM store.%1$I p
                    WHERE (p.kind, p.watch, p.period) = (touched.kind, touched.watch, touched.period)
                ) part
                WHERE $2 OR parts >= 8 AND 2 * size <= so_far + 32
            ),
            taken AS (
                DELETE FROM store.%1$I WHERE ctid = ANY(ARRAY(
                    SELECT ctid FROM store.%1$I WHERE ctid = ANY(ARRAY(TABLE crowded))
                    FOR UPDATE SKIP LOCKED
                ))
                RETURNING *
            ),
            summed (kind, watch, period, tally) AS (
                SELECT kind, watch, period,
                    (sum(negative), sum(neutral), sum(positive), sum(left_out), key, lang)::store.tally
                FROM taken, unnest(tallies) GROUP BY kind, watch, period, key, lang
                HAVING (sum(negative), sum(neutral), sum(positive), sum(left_out)) <> (0, 0, 0, 0)
            )
            INSERT INTO store.%1$I
            SELECT kind, watch, period, count(*), array_agg(tally) FROM summed GROUP BY 1, 2, 3
        $sql$, grain.column1) USING added, whole;
    END LOOP;
END $$;

CREATE FUNCTION store.count_changes() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    sign integer = TG_ARGV[0];
    parts store.hourly_parts[];
BEGIN
    WITH summed (kind, watch, at, tally) AS (
        SELECT t.kind, t.watch, t.at, (
            sign * sum(t.negative), sign * sum(t.neutral), sign * sum(t.positive),
            sign * sum(t.left_out), t.key, t.lang
        )::store.tally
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
        GROUP BY 1, 2, 3, t.key, t.lang
    )
    SELECT array_agg(part::store.hourly_parts) INTO parts
    FROM (SELECT kind, watch, at, count(*), array_agg(tally) FROM summed GROUP BY 1, 2, 3) part;
    IF parts IS NOT NULL THEN
        PERFORM store.add_parts(parts, sign < 0);
    END IF;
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
    DELETE FROM store.hourly_parts WHERE watch = NEW.name;
    DELETE FROM store.daily_parts WHERE watch = NEW.name;
    -- A day at a time, since an array has to fit in memory.
    PERFORM store.add_parts(array_agg(part::store.hourly_parts), true)
    FROM (
        SELECT kind, watch, date_trunc('hour', at, NEW.timezone) AS hour, count(*),
            array_agg((negative, neutral, positive, left_out, key, lang)::store.tally)
        FROM (
            SELECT t.* FROM store.posts p, store.tallies(
                p.watch, p.posted_at, p.posted_at, p.counted, p.sentiment, p.lang, p.model,
                p.topics, p.trains, p.stations, p.places, p.utilities, p.hashtags
            ) t
            WHERE p.watch = NEW.name AND p.posted_at IS NOT NULL
            UNION ALL SELECT * FROM store.retired_tallies WHERE watch = NEW.name
        ) tally
        GROUP BY 1, 2, 3
    ) part
    GROUP BY date_trunc('day', hour, NEW.timezone);
    RETURN NULL;
END $$;
CREATE TRIGGER regroup AFTER UPDATE ON store.watches
FOR EACH ROW WHEN (NEW.timezone <> OLD.timezone) EXECUTE FUNCTION store.regroup();
