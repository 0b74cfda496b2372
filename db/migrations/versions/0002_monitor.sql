-- How the monitor learns of changes, what it works from, and what it has yet to send.

-- The monitor tells time in bins of five minutes, numbered from 1970.
CREATE FUNCTION store.bin(at timestamptz) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN floor(date_part('epoch', at - timestamptz 'epoch') / 300);

CREATE FUNCTION store.bin_start(bin integer) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_timestamp(bin * 300::float8);

CREATE FUNCTION store.person(source text, author_id text, author text, post_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashtextextended(source || coalesce('@' || lower(author), '#' || author_id, '/' || post_id), 0);

CREATE FUNCTION store.subject(dimension text, key text, topic text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN dimension = 'source' THEN 'No posts from ' || key
    WHEN dimension = 'topic' THEN initcap(key)
    WHEN dimension = 'watch' THEN coalesce(nullif(initcap(topic), ''), 'All complaints')
    WHEN topic = '' THEN CASE dimension WHEN 'place' THEN key ELSE initcap(dimension) || ' ' || key END
    ELSE initcap(topic)
        || CASE dimension WHEN 'train' THEN ' on train ' WHEN 'station' THEN ' at station ' ELSE ' in ' END
        || key
END;

-- Spans of bins whose posts have changed: about one row a day, however long no monitor runs.
-- The stage `recount` passes them on to `chronic`, which runs less often.
CREATE TABLE store.changes (
    day integer NOT NULL,
    first integer NOT NULL,
    last integer NOT NULL,
    stage text COLLATE "C" NOT NULL,
    watch text COLLATE "C" NOT NULL
);
CREATE INDEX changes_by_day ON store.changes (day);

CREATE TYPE store.span AS (watch text COLLATE "C", first integer, last integer);

-- Widens the day's row. If someone holds that, it adds another, and so never waits.
CREATE FUNCTION store.note_changes(for_stage text, spans store.span[]) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
BEGIN
    WITH new AS (SELECT watch, first / 288 AS day, first, last FROM unnest(spans)),
    old AS (
        DELETE FROM store.changes WHERE ctid = ANY(ARRAY(
            SELECT same.ctid FROM new, LATERAL (
                SELECT ctid FROM store.changes c
                WHERE (c.day, c.watch, c.stage) = (new.day, new.watch, for_stage)
                FOR UPDATE SKIP LOCKED
            ) same
        ))
        RETURNING watch, day, first, last
    )
    INSERT INTO store.changes (stage, watch, day, first, last)
    SELECT for_stage, watch, day, min(first), max(last)
    FROM (TABLE new UNION ALL TABLE old) together GROUP BY watch, day;
END $$;

-- At most one row for each stored post that is, or was, urgent.
CREATE TABLE store.urgent_queue (
    watch text COLLATE "C",
    source text COLLATE "C",
    post_id text COLLATE "C",
    pages boolean NOT NULL,
    PRIMARY KEY (post_id, source, watch)
);

CREATE FUNCTION store.tell_monitor() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM store.urgent_queue q USING changed p
        WHERE (q.watch, q.source, q.post_id) = (p.watch, p.source, p.post_id);
    ELSE
        -- Relabelling may find last month's emergencies, which are history too.
        INSERT INTO store.urgent_queue AS q
        SELECT watch, source, post_id,
            origin <> 'replay' AND (TG_OP = 'INSERT' OR received_at > now() - interval '1 day')
        FROM changed WHERE urgent AND counted
        ON CONFLICT (post_id, source, watch) DO UPDATE SET pages = q.pages OR excluded.pages;
    END IF;
    IF current_setting('trackside.retiring', true) IS DISTINCT FROM 'on' THEN
        PERFORM store.note_changes('recount', array_agg(days::store.span))
        FROM (
            SELECT watch, store.bin(min(posted_at)), store.bin(max(posted_at))
            FROM changed WHERE posted_at IS NOT NULL
            GROUP BY watch, date_bin('1 day', posted_at, 'epoch')
        ) days
        HAVING count(*) > 0;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER tell_inserted AFTER INSERT ON store.posts REFERENCING NEW TABLE changed
EXECUTE FUNCTION store.tell_monitor();
CREATE TRIGGER tell_updated AFTER UPDATE ON store.posts REFERENCING NEW TABLE changed
EXECUTE FUNCTION store.tell_monitor();
CREATE TRIGGER tell_replaced AFTER UPDATE ON store.posts REFERENCING OLD TABLE changed
EXECUTE FUNCTION store.tell_monitor();
CREATE TRIGGER tell_deleted AFTER DELETE ON store.posts REFERENCING OLD TABLE changed
EXECUTE FUNCTION store.tell_monitor();

-- When a post goes, the words that it lent go too, and so does its urgent alert. Retention leaves
-- that alert, which names nobody.
CREATE FUNCTION store.forget_evidence() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE store.alerts SET words = NULL WHERE alert_id = OLD.alert_id AND kind <> 'urgent';
    DELETE FROM store.alerts
    WHERE alert_id = OLD.alert_id AND kind = 'urgent'
        AND current_setting('trackside.retiring', true) IS DISTINCT FROM 'on';
    RETURN NULL;
END $$;
CREATE TRIGGER forget_evidence AFTER DELETE ON store.alert_posts
FOR EACH ROW EXECUTE FUNCTION store.forget_evidence();

-- `count` is all posts for the dimension `source`, and otherwise people who complained. Rows with
-- a topic count that topic at one train, station or place. Their `marks` are 12 bits of a hash of
-- each author: enough to tell a few people apart, and too few to name one.
CREATE TABLE store.bins (
    bin integer,
    count integer NOT NULL,
    watch text COLLATE "C",
    dimension text COLLATE "C",
    key text COLLATE "C",
    topic text COLLATE "C",
    marks smallint[],
    PRIMARY KEY (watch, dimension, key, topic, bin) INCLUDE (count)
);
CREATE INDEX bins_by_time ON store.bins (watch, bin);

-- Each verdict that something was wrong. An alert is a run of them.
CREATE TABLE store.alarms (
    observed double precision NOT NULL,
    expected double precision NOT NULL,
    first integer NOT NULL,
    last integer,
    watch text COLLATE "C",
    kind text COLLATE "C",
    dimension text COLLATE "C",
    key text COLLATE "C",
    topic text COLLATE "C",
    PRIMARY KEY (watch, kind, dimension, key, topic, last)
);
CREATE INDEX alarms_by_time ON store.alarms (watch, kind, last);

-- A channel is the hash of its URL, which holds a secret. An empty watch stands for every watch.
CREATE TABLE store.channels (
    channel text COLLATE "C",
    watch text COLLATE "C",
    named_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel, watch)
);

CREATE TABLE store.outbox (
    alert_id bigint REFERENCES store.alerts ON DELETE CASCADE,
    queued_at timestamptz NOT NULL DEFAULT now(),
    due_at timestamptz NOT NULL DEFAULT now(),
    attempts integer NOT NULL DEFAULT 0,
    channel text COLLATE "C",
    PRIMARY KEY (alert_id, channel)
);

CREATE FUNCTION store.page() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO store.outbox (alert_id, channel)
    SELECT DISTINCT NEW.alert_id, channel FROM store.channels WHERE watch IN ('', NEW.watch);
    RETURN NULL;
END $$;
CREATE TRIGGER page_new AFTER INSERT ON store.alerts
FOR EACH ROW WHEN (NEW.paged) EXECUTE FUNCTION store.page();
CREATE TRIGGER page_old AFTER UPDATE ON store.alerts
FOR EACH ROW WHEN (NEW.paged AND NOT OLD.paged) EXECUTE FUNCTION store.page();
