-- Alerts, and the posts behind them. The comments on the views are in db/comments/.

CREATE TABLE store.alerts (
    alert_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    watch text COLLATE "C" NOT NULL,
    kind text NOT NULL CHECK (kind IN ('urgent', 'surge', 'chronic', 'silence')),
    dimension text COLLATE "C" NOT NULL CHECK (
        dimension IN ('watch', 'topic', 'train', 'station', 'place', 'source', 'listener', 'consumers')
    ),
    key text COLLATE "C" NOT NULL,
    topic text COLLATE "C" NOT NULL DEFAULT '',
    subject text NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at timestamptz,
    observed double precision,
    expected double precision,
    -- Of its latest alarm. Urgent posts and missing heartbeats have none.
    last_bin integer,
    -- Null while they have to be worked out again.
    words text[],
    paged boolean NOT NULL DEFAULT false,
    raised_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX alerts_by_time ON store.alerts (watch, started_at);
CREATE INDEX alerts_by_subject ON store.alerts (watch, kind, dimension, key, topic)
WHERE kind <> 'urgent';
CREATE INDEX alerts_open ON store.alerts (watch) WHERE ended_at IS NULL;
CREATE INDEX alerts_without_words ON store.alerts (alert_id) WHERE words IS NULL;

-- An alert's words come from these posts alone.
CREATE TABLE store.alert_posts (
    alert_id bigint REFERENCES store.alerts ON DELETE CASCADE,
    rank integer,
    watch text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL,
    post_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (alert_id, rank),
    FOREIGN KEY (watch, source, post_id) REFERENCES store.posts ON DELETE CASCADE
);
CREATE INDEX alert_posts_by_post ON store.alert_posts (watch, source, post_id);

CREATE VIEW public.alerts AS
SELECT alert_id, watch, kind, subject, started_at, ended_at, observed, expected,
    CASE kind
        WHEN 'urgent' THEN 'A post needs action now.'
        WHEN 'surge' THEN format('%s people complained in about half an hour; %s', observed, usual)
        WHEN 'chronic' THEN format('%s people reported it within three weeks; %s', observed, usual)
        ELSE CASE dimension
            WHEN 'source' THEN format('No post came; %s', usual)
            ELSE 'Heartbeats, which a listener sends twice a minute, stopped reaching the database.'
        END
    END AS summary,
    dimension, nullif(key, '') AS key, nullif(topic, '') AS topic, coalesce(words, '{}') AS words,
    paged, raised_at
FROM store.alerts, LATERAL (
    SELECT CASE WHEN expected < 1 THEN 'less than 1' ELSE 'about ' || round(expected) END || ' is usual.'
) AS phrase (usual);

CREATE VIEW public.alert_posts AS
SELECT alert_id, rank, watch, source, post_id, posted_at, author, text, url
FROM store.alert_posts JOIN store.posts USING (watch, source, post_id);

CREATE VIEW analyst.alerts AS SELECT * FROM public.alerts;

CREATE VIEW analyst.alert_posts AS
SELECT alert_id, rank, watch, source, store.pseudonym(key, source || '/' || post_id) AS post_id,
    posted_at,
    store.pseudonym(key, '@' || source || '/' || coalesce(lower(author), author_id)) AS author,
    store.mask(text, public_handles) AS text
FROM store.alert_posts
JOIN store.posts USING (watch, source, post_id)
JOIN store.watches ON name = watch,
    (SELECT (SELECT pseudonym_key FROM store.secrets)) AS secret (key);
