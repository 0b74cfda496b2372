-- name: is_migrated
SELECT to_regclass('store.alembic_version') IS NOT NULL;

-- name: revision
SELECT version_num FROM store.alembic_version;

-- name: lock
-- Held to the end of the transaction, so that daemons which start together migrate one by one.
SELECT pg_advisory_xact_lock(hashtext('trackside.schema'));

-- name: create_store
CREATE SCHEMA IF NOT EXISTS store;

-- name: comment_statements
-- `comments` is the files of db/comments/, merged. Views that users have added are left alone.
WITH wanted AS (SELECT CAST(:comments AS jsonb) AS comments),
ours AS (
    SELECT pg_class.oid, relname, comments
    FROM pg_class, wanted
    WHERE relkind = 'v'
        AND relnamespace::regnamespace::text IN ('public', 'analyst')
        AND comments -> 'views' ? relname
)
SELECT format('COMMENT ON VIEW %s IS %L', oid::regclass, comments -> 'views' ->> relname) FROM ours
UNION ALL
SELECT format(
    'COMMENT ON COLUMN %s.%I IS %L', oid::regclass, attname,
    coalesce(comments -> 'columns' ->> (relname || '.' || attname), comments -> 'columns' ->> attname)
)
FROM ours JOIN pg_attribute ON attrelid = oid;

-- name: analyst_is_ready
SELECT has_table_privilege(oid, 'analyst.posts', 'SELECT') AND (
    CAST(:password AS text) IS NULL
    OR rolcanlogin AND analyst_password_digest = sha256(pseudonym_key || convert_to(:password, 'UTF8'))
)
FROM pg_roles, store.secrets
WHERE rolname = 'trackside_analyst';

-- name: create_analyst
-- Roles belong to the whole server: another database may have made this one, and a hosted
-- server may not let us.
DO $$
BEGIN
    CREATE ROLE trackside_analyst;
    ALTER ROLE trackside_analyst SET search_path = analyst;
    ALTER ROLE trackside_analyst SET default_transaction_read_only = on;
EXCEPTION WHEN duplicate_object OR unique_violation OR insufficient_privilege THEN
END $$;

-- name: grant_analyst
DO $$
BEGIN
    GRANT USAGE ON SCHEMA analyst TO trackside_analyst;
    GRANT SELECT ON ALL TABLES IN SCHEMA analyst TO trackside_analyst;
EXCEPTION WHEN undefined_object THEN
END $$;

-- name: set_analyst_password
ALTER ROLE trackside_analyst LOGIN PASSWORD :verifier;
UPDATE store.secrets
SET analyst_password_digest = sha256(pseudonym_key || convert_to(:password, 'UTF8'));

-- name: record_watch
INSERT INTO store.watches AS known VALUES (:name, :timezone, :public_handles)
ON CONFLICT (name) DO UPDATE SET timezone = :timezone, public_handles = :public_handles
WHERE known IS DISTINCT FROM excluded;

-- name: check_timezone
SELECT now() AT TIME ZONE :timezone;
