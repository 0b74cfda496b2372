-- name: incidents
-- Urgent alerts are left out: each is one post, and the desk has those.
SELECT {alert} FROM public.alerts
WHERE watch = :watch AND kind <> 'urgent'
    AND started_at < coalesce(CAST(:end AS timestamptz), 'infinity')
    AND coalesce(ended_at, 'infinity') > coalesce(CAST(:start AS timestamptz), '-infinity')
    AND (:topic IS NULL OR topic = :topic OR dimension = 'topic' AND key = :topic)
ORDER BY started_at DESC LIMIT :most;

-- name: alert
SELECT {alert} FROM public.alerts WHERE alert_id = :alert_id;

-- name: alert_posts
SELECT source, post_id FROM store.alert_posts WHERE alert_id = :alert_id ORDER BY rank;
