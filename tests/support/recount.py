"""Checks the rollup views against a count of the posts that shares no code with them."""

from tests.support.helpers import query

_DAY = "(posted_at AT TIME ZONE timezone)::date"
_HOUR = "date_trunc('hour', posted_at AT TIME ZONE timezone) AT TIME ZONE timezone"
_VIEWS = {
    "sentiment_hourly": (_HOUR, "0", "0"),
    "sentiment_daily": (_DAY, "0", "0"),
    "topics_daily": (_DAY, "topic", "unnest(topics)"),
    "trains_daily": (_DAY, "train", "unnest(trains)"),
    "stations_daily": (_DAY, "station", "unnest(stations)"),
    "places_daily": (_DAY, "place", "unnest(places)"),
    "utilities_daily": (_DAY, "utility", "unnest(utilities)"),
    "hashtags_daily": (_DAY, "hashtag", "unnest(hashtags)"),
}


def rollups(url):
    return {
        view: sorted(
            query(
                url,
                f"""SELECT watch, period, {key}, posts, negative, neutral, positive, left_out
                FROM {view} WHERE NOT has_gap OR posts + left_out <> 0""",
            )
        )
        for view, (_, key, _) in _VIEWS.items()
    }


def recount(url):
    return {
        view: sorted(
            query(
                url,
                f"""SELECT watch, period, key, count(*) FILTER (WHERE counted),
                    count(*) FILTER (WHERE counted AND sentiment = 'negative'),
                    count(*) FILTER (WHERE counted AND sentiment = 'neutral'),
                    count(*) FILTER (WHERE counted AND sentiment = 'positive'),
                    count(*) FILTER (WHERE NOT counted)
                FROM (
                    SELECT watch, counted, sentiment, {period} AS period, {key} AS key
                    FROM posts JOIN watches USING (watch) WHERE posted_at IS NOT NULL
                ) keyed
                GROUP BY 1, 2, 3""",
            )
        )
        for view, (period, _, key) in _VIEWS.items()
    }
