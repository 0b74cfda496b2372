-- Posts numbered from %(first)s, each made of two of the demo's and with the labels of the first.
-- Cubing a random number gives the long tail of words, trains, stations and authors.
INSERT INTO store.posts (
    watch, source, post_id, posted_at, received_at, version, origin, is_repost, counted, voice,
    sentiment, confidence, intent, urgent, lang, model, topics, trains, stations, places, utilities,
    hashtags, coaches, pnrs, phones, text, author, url, reply_to
)
SELECT 'railway', 'x', (1600000000000000000 + n * 7919::bigint)::text,
    %(start)s + make_interval(secs => floor(n * %(seconds_apart)s)), now(), 0, 'live', n %% 10 = 3,
    a.voice = 'public' AND n %% 10 <> 3, a.voice, a.sentiment, a.confidence, a.intent, a.urgent,
    a.lang, a.model, a.topics,
    CASE WHEN a.trains = '{}' THEN a.trains ELSE ARRAY[(11000 + 3000 * random() ^ 3)::int::text] END,
    CASE WHEN a.stations = '{}' THEN a.stations ELSE ARRAY['S' || (450 * random() ^ 3)::int] END,
    '{}', '{}',
    a.hashtags || CASE WHEN n %% 20 = 0 THEN ARRAY['tag' || (5000 * random() ^ 3)::int] END,
    a.coaches, a.pnrs, a.phones,
    concat_ws(
        ' ', a.text, split_part(b.text, ' ', 3), split_part(b.text, ' ', 4),
        'word' || (100000 * random() ^ 3)::int, 'https://t.co/' || to_hex(n)
    ),
    CASE WHEN a.voice = 'public' THEN 'user' || (1000000 * random() ^ 2)::int ELSE a.author END,
    'https://x.com/i/status/' || n,
    CASE WHEN a.voice = 'official' THEN (1600000000000000000 + (n - 40) * 7919::bigint)::text END
FROM generate_series(%(first)s, %(last)s) n
JOIN seeds a ON a.number = abs(hashint4(n)::bigint) %% %(seeds)s
JOIN seeds b ON b.number = n %% %(seeds)s
ORDER BY n
