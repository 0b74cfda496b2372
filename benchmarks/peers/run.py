"""The peer: Quix Streams from Kafka to PostgreSQL, with naive Bayes or VADER for sentiment.

It runs in an environment of its own. It has the fastest settings that we found, and less to do:
one label, and no entities, rollups or deletions.
"""

import csv
import sys
from pathlib import Path

from psycopg2.extensions import parse_dsn
from quixstreams import Application
from quixstreams.sinks.community.postgresql import PostgreSQLSink

COLUMNS = ("watch", "source", "post_id", "posted_at", "author", "text")


def naive_bayes():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    rows = []
    for file in (Path(__file__).parents[2] / "classifier" / "examples").glob("railway-*.csv"):
        rows += csv.DictReader(file.read_text().splitlines())
    model = make_pipeline(TfidfVectorizer(), MultinomialNB())
    model.fit([row["text"] for row in rows], [row["sentiment"] for row in rows])
    return lambda texts: model.predict(texts).tolist()


def vader():
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score = SentimentIntensityAnalyzer().polarity_scores

    def name(compound):
        return "positive" if compound >= 0.05 else "negative" if compound <= -0.05 else "neutral"

    return lambda texts: [name(score(text)["compound"]) for text in texts]


def main(classifier, servers, topic, group, url):
    predict = {"naive-bayes": naive_bayes, "vader": vader}[classifier]()

    class LabellingSink(PostgreSQLSink):
        def write(self, batch):
            values = [item.value for item in batch]
            for value, label in zip(values, predict([v["text"] for v in values]), strict=True):
                value["sentiment"] = label
            super().write(batch)

    app = Application(
        servers,
        consumer_group=group,
        auto_offset_reset="earliest",
        auto_create_topics=False,
        commit_every=10_000,
        commit_interval=1,
        loglevel="ERROR",
    )
    sink = LabellingSink(
        **parse_dsn(url),
        table_name="posts",
        schema_auto_update=False,
        primary_key_columns=["watch", "source", "post_id"],
        on_conflict_do_nothing=True,
        include_metadata=False,
    )
    posts = app.dataframe(app.topic(topic, key_deserializer="bytes"))
    posts.apply(lambda post: {column: post[column] for column in COLUMNS}).sink(sink)
    app.run()


if __name__ == "__main__":
    if sys.argv[1] == "vader-alone":
        import time

        with Path(sys.argv[2]).open(newline="") as archive:
            texts = [row["text"] for row in csv.DictReader(archive)]
        predict, started = vader(), time.perf_counter()
        predict(texts)
        print(time.perf_counter() - started)
    else:
        main(*sys.argv[1:])
