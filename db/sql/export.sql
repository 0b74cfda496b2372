-- name: use_time_zone
SELECT set_config('timezone', timezone, true) FROM store.watches WHERE name = :watch;

-- name: posts
-- Words and authors can only be matched in the originals; the masked view is then asked by id.
SELECT row_to_json(e)::text FROM {spans}, LATERAL (
    SELECT {columns} FROM {schema}.posts p
    WHERE p.watch = :watch AND {when} AND CASE WHEN :by_pseudonym
        THEN p.post_id IN (
            SELECT store.pseudonym(pseudonym_key, source || '/' || post_id)
            FROM store.posts p, store.secrets WHERE {when} AND {matches}
        )
        ELSE {matches} END
    ORDER BY posted_at
) e
ORDER BY n, posted_at;
