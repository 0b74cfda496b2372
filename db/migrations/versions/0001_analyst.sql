-- The same views without what identifies a person. Exports, reports and alerts read these too.

CREATE SCHEMA analyst;

-- The outer hash keeps anyone from extending a known pseudonym into another.
CREATE FUNCTION store.pseudonym(key bytea, name text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN left(encode(sha256(key || sha256(key || convert_to(name, 'UTF8'))), 'hex'), 20);

-- Seven digits in a row, or nine with separators: a train, a fare or a date stays readable.
CREATE FUNCTION store.mask_numbers(body text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(
    body,
    -- D is a digit: Latin, Arabic, Urdu, of an Indian script, full-width or styled.
    replace(
        '\+?D(?:[ ().\u00a0–-]{0,3}D){8,}|D{7,}|(?=[6-9])D{5}/D{5}', 'D',
        '[0-9٠-٩۰-۹०-९০-৯੦-੯૦-૯୦-୯௦-௯౦-౯೦-೯൦-൯０-９𝟎-𝟿]'
    ),
    '[number]',
    'g'
);

CREATE FUNCTION store.mask(body text, public_handles text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN store.mask_numbers(
    regexp_replace(
        regexp_replace(
            regexp_replace(
                body, '(?:https?://|\mwww\.|[\w.-]+\.[a-z]{2,}/)\S+', '[link]', 'gi'
            ),
            '[\w.+-]+@[\w-]+(?:\.[\w-]+)+', '[email]', 'g'
        ),
        '[@＠](?!(?:' || public_handles || ')(?![.-]?\w))\w+(?:[.-]\w+)*', '@user', 'gi'
    )
);

CREATE VIEW analyst.posts AS
SELECT watch, source, store.pseudonym(key, source || '/' || post_id) AS post_id, posted_at,
    store.pseudonym(key, '@' || source || '/' || coalesce(lower(author), author_id)) AS author,
    store.mask(text, public_handles) AS text, lang,
    ARRAY(SELECT store.mask_numbers(tag) FROM unnest(hashtags) tag) AS hashtags,
    voice, is_repost, counted, sentiment, confidence, intent, urgent, topics, trains, stations,
    model, corrected, coaches, places, utilities,
    store.pseudonym(key, source || '/' || repost_of) AS repost_of,
    store.pseudonym(key, source || '/' || reply_to) AS reply_to,
    origin, received_at
FROM store.posts
JOIN store.watches ON name = watch,
    (SELECT (SELECT pseudonym_key FROM store.secrets)) AS secret (key);

CREATE VIEW analyst.labels AS
SELECT watch, source, store.pseudonym(pseudonym_key, source || '/' || post_id) AS post_id,
    task, label, score, model
FROM public.labels, store.secrets;

CREATE VIEW analyst.rejects AS
SELECT watch, source, store.mask(reason, '') AS reason, rejected_at FROM public.rejects;

CREATE VIEW analyst.hashtags_daily AS
SELECT watch, period, store.mask_numbers(hashtag) AS hashtag, posts, negative, neutral, positive,
    net_sentiment, left_out, has_gap
FROM public.hashtags_daily;

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY[
        'watches', 'gaps', 'sentiment_hourly', 'sentiment_daily', 'topics_daily', 'trains_daily',
        'stations_daily', 'places_daily', 'utilities_daily'
    ] LOOP
        EXECUTE format('CREATE VIEW analyst.%1$I AS SELECT * FROM public.%1$I', name);
    END LOOP;
END $$;
