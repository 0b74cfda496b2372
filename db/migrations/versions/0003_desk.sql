-- The desk's record of its work, and the search index that `serve` builds behind the writers.

CREATE TABLE store.handling (
    watch text COLLATE "C",
    source text COLLATE "C",
    post_id text COLLATE "C",
    -- When the post was written or, for one from an archive, when it was loaded.
    waiting_since timestamptz NOT NULL,
    acknowledged_at timestamptz NOT NULL,
    resolved_at timestamptz,
    note text,
    PRIMARY KEY (watch, source, post_id),
    FOREIGN KEY (watch, source, post_id) REFERENCES store.posts ON DELETE CASCADE
);
CREATE INDEX handling_by_resolution ON store.handling (watch, resolved_at);
CREATE INDEX handling_by_acknowledgement ON store.handling (watch, acknowledged_at);
CREATE INDEX posts_for_the_desk ON store.posts (watch, posted_at) INCLUDE (lang, topics)
WHERE urgent AND counted;

CREATE VIEW public.handling AS SELECT * FROM store.handling;

CREATE VIEW analyst.handling AS
SELECT watch, source, store.pseudonym(pseudonym_key, source || '/' || post_id) AS post_id,
    waiting_since, acknowledged_at, resolved_at
FROM store.handling, store.secrets;

-- For each UTC day since 1970, the seconds in which a term occurs. It holds no word and no id.
-- db/search_terms.py has the format; a migration that changes it marks every day as unindexed.
CREATE TABLE store.search_index (
    watch text COLLATE "C",
    day integer,
    shard integer,
    entries bytea NOT NULL,
    PRIMARY KEY (watch, day, shard)
);
ALTER TABLE store.search_index ALTER entries SET STORAGE EXTERNAL;

-- Spans of a day that the index does not cover yet. A search reads their posts instead.
CREATE TABLE store.unindexed (
    watch text COLLATE "C",
    day integer,
    mark bigint GENERATED ALWAYS AS IDENTITY,
    first_second integer NOT NULL DEFAULT 0,
    last_second integer NOT NULL DEFAULT 86399,
    -- Null where the whole day has to be indexed again.
    posts integer,
    marked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (watch, day, mark)
);

CREATE FUNCTION store.unix_second(moment timestamptz) RETURNS bigint
LANGUAGE sql STABLE PARALLEL SAFE
RETURN floor(date_part('epoch', moment));

CREATE FUNCTION store.mark_unindexed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO store.unindexed (watch, day, first_second, last_second, posts)
    SELECT watch, second / 86400, min(second) % 86400, max(second) % 86400, count(*)
    FROM (
        SELECT watch, store.unix_second(posted_at) FROM changed WHERE posted_at IS NOT NULL OFFSET 0
    ) AS dated (watch, second)
    GROUP BY 1, 2;
    RETURN NULL;
END $$;

-- The marks go first. That makes a build which read the old posts give up, or waits for it to end.
CREATE FUNCTION store.forget_indexed() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    stale record;
BEGIN
    FOR stale IN
        SELECT DISTINCT watch, (store.unix_second(posted_at) / 86400)::integer AS day
        FROM changed WHERE posted_at IS NOT NULL ORDER BY 1, 2
    LOOP
        DELETE FROM store.unindexed WHERE watch = stale.watch AND day = stale.day;
        DELETE FROM store.search_index WHERE watch = stale.watch AND day = stale.day;
        INSERT INTO store.unindexed (watch, day) VALUES (stale.watch, stale.day);
    END LOOP;
    RETURN NULL;
END $$;

CREATE TRIGGER unindex_deleted AFTER DELETE ON store.posts REFERENCING OLD TABLE changed
EXECUTE FUNCTION store.forget_indexed();
CREATE TRIGGER unindex_replaced AFTER UPDATE ON store.posts REFERENCING OLD TABLE changed
EXECUTE FUNCTION store.forget_indexed();
CREATE TRIGGER unindexed_inserted AFTER INSERT ON store.posts REFERENCING NEW TABLE changed
EXECUTE FUNCTION store.mark_unindexed();
CREATE TRIGGER unindexed_updated AFTER UPDATE ON store.posts REFERENCING NEW TABLE changed
EXECUTE FUNCTION store.mark_unindexed();

INSERT INTO store.unindexed (watch, day)
SELECT DISTINCT watch, store.unix_second(posted_at) / 86400 FROM store.posts
WHERE posted_at IS NOT NULL;
