"""The Prometheus metrics that the daemons share."""

from prometheus_client import Counter, Gauge

POSTS = Counter("trackside_posts", "Posts handled, by what became of them.", ["outcome"])
REJECTS = Counter("trackside_rejects", "Records that could not be read.")
LAG = Gauge("trackside_lag_records", "Records in this consumer's partitions not yet stored.")
NEWEST_POST = Gauge(
    "trackside_newest_post_timestamp_seconds", "When the newest post seen here was written."
)
