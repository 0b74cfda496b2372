-- Tables live in the schema `store` and may change. The views in `public` are the interface.

CREATE TABLE store.watches (
    name text COLLATE "C" PRIMARY KEY,
    timezone text NOT NULL,
    -- A regular expression for the accounts that masking leaves as they are.
    public_handles text NOT NULL
);

CREATE TABLE store.secrets (
    one_row boolean PRIMARY KEY DEFAULT true CHECK (one_row),
    pseudonym_key bytea NOT NULL,
    analyst_password_digest bytea
);
INSERT INTO store.secrets (pseudonym_key)
VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

CREATE TABLE store.posts (
    posted_at timestamptz,
    received_at timestamptz NOT NULL,
    version bigint NOT NULL,
    confidence real NOT NULL,
    is_repost boolean NOT NULL,
    counted boolean NOT NULL,
    urgent boolean NOT NULL,
    corrected boolean NOT NULL DEFAULT false,
    watch text COLLATE "C" NOT NULL,
    source text COLLATE "C" NOT NULL,
    post_id text COLLATE "C" NOT NULL,
    sentiment text NOT NULL CHECK (sentiment IN ('negative', 'neutral', 'positive')),
    lang text NOT NULL,
    model text NOT NULL,
    intent text NOT NULL,
    voice text NOT NULL,
    origin text NOT NULL,
    topics text[] NOT NULL,
    trains text[] NOT NULL,
    stations text[] NOT NULL,
    places text[] NOT NULL,
    utilities text[] NOT NULL,
    hashtags text[] NOT NULL,
    coaches text[] NOT NULL,
    pnrs text[] NOT NULL,
    phones text[] NOT NULL,
    text text NOT NULL,
    author text,
    author_id text,
    url text,
    repost_of text COLLATE "C",
    reply_to text COLLATE "C",
    media text,
    import_id text,
    -- What a watch's extra models said: an array of {task, label, score, model}.
    extras jsonb,
    PRIMARY KEY (watch, source, post_id)
);
CREATE INDEX posts_by_time ON store.posts (watch, posted_at);
CREATE INDEX posts_by_original ON store.posts (watch, source, repost_of) WHERE repost_of IS NOT NULL;

-- Posts that must never be stored again. An empty watch stands for every watch.
CREATE TABLE store.deletions (
    post_id text COLLATE "C",
    source text COLLATE "C",
    watch text COLLATE "C",
    PRIMARY KEY (post_id, source, watch)
);

-- A person's labels. A null leaves that label to the model.
CREATE TABLE store.corrections (
    watch text COLLATE "C",
    source text COLLATE "C",
    post_id text COLLATE "C",
    sentiment text CHECK (sentiment IN ('negative', 'neutral', 'positive')),
    intent text,
    urgent boolean,
    topics text[],
    corrected_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (watch, source, post_id),
    FOREIGN KEY (watch, source, post_id) REFERENCES store.posts ON DELETE CASCADE
);

CREATE FUNCTION store.keep_correction() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    fix store.corrections;
BEGIN
    SELECT * INTO fix FROM store.corrections
    WHERE (watch, source, post_id) = (NEW.watch, NEW.source, NEW.post_id);
    IF fix.sentiment IS NOT NULL THEN
        NEW.sentiment = fix.sentiment;
        NEW.confidence = 1;
    END IF;
    NEW.intent = coalesce(fix.intent, NEW.intent);
    NEW.urgent = coalesce(fix.urgent, NEW.urgent);
    NEW.topics = coalesce(fix.topics, NEW.topics);
    RETURN NEW;
END $$;
CREATE TRIGGER keep_correction BEFORE UPDATE ON store.posts
FOR EACH ROW WHEN (NEW.corrected) EXECUTE FUNCTION store.keep_correction();

CREATE TABLE store.rejects (
    -- Of the location and the bytes, so that a record met again is stored once.
    digest bytea PRIMARY KEY,
    watch text,
    source text NOT NULL,
    location text NOT NULL,
    raw bytea NOT NULL,
    reason text NOT NULL,
    import_id text,
    rejected_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE store.gaps (
    watch text COLLATE "C" REFERENCES store.watches,
    source text COLLATE "C",
    started_at timestamptz,
    ended_at timestamptz,
    reason text NOT NULL,
    PRIMARY KEY (watch, source, started_at)
);

-- The newest heartbeat of each live source.
CREATE TABLE store.heartbeats (
    watch text COLLATE "C" REFERENCES store.watches,
    source text COLLATE "C",
    at timestamptz NOT NULL,
    read_today bigint,
    daily_cap bigint,
    PRIMARY KEY (watch, source)
);

CREATE TABLE store.imports (
    watch text COLLATE "C",
    import_id text,
    started_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (watch, import_id)
);

-- How far an unfinished relabelling has come.
CREATE TABLE store.relabelling (
    watch text COLLATE "C" PRIMARY KEY,
    model text NOT NULL,
    source text COLLATE "C" NOT NULL,
    post_id text COLLATE "C" NOT NULL
);
