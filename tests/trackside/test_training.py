import csv
import json

import pytest

from db.corrections import correct
from tests.support import labelled
from tests.support.helpers import query


@pytest.fixture
def posts(trackside):
    return labelled.write_csv(trackside.folder / "posts.csv", labelled.rows(120))


def classified(trackside, text, *options):
    return json.loads(trackside.run("classify", "-", *options, input=text).stdout)


def test_a_trained_model_gives_a_key_named_after_its_target_and_can_be_evaluated(trackside, posts):
    done = trackside.run("train", posts, "--target", "things", "--out", "model")
    assert "30% of the posts" in done.stdout
    assert classified(trackside, "shark hoax rain", "--model", "model")["things"] == [
        "rain",
        "shark",
    ]

    done = trackside.run("evaluate", posts, "--model", "model", "--out", "scores")
    assert "micro-F1" in done.stdout
    scored = json.loads((trackside.folder / "scores/evaluation.json").read_text())["evaluation"]
    assert (scored["task"], scored["posts"]) == ("things", 120)
    assert scored["overall"]["micro_f1"]["low"] > 0.9


def test_evaluate_scores_a_built_in_model_on_a_column_of_any_name(trackside):
    table = [{"text": "Worst train ever, filthy and late", "mood": "Neg"}]
    table += [{"text": "Thank you, a wonderful clean train", "mood": m} for m in ("neg", "pos")]
    file = labelled.write_csv(trackside.folder / "few.csv", table)
    assert "--name" in trackside.fails("evaluate", file, "--target", "mood")
    trackside.run("evaluate", file, "--target", "mood", "--name", "sentiment", "--out", ".")
    scored = json.loads((trackside.folder / "evaluation.json").read_text())["evaluation"]
    assert scored["confusion"]["counts"] == [[1, 1], [0, 1]]


def test_compare_ranks_recipes_by_group_and_its_page_keeps_labels_as_text(trackside, posts):
    done = trackside.run(
        *("compare", posts, "--target", "rumour", "--group", "event", "--out", "ranking"),
        *("--without", "lemmas", "--map", "fake=<script>", "--recipe", "two-level"),
        *("--recipe", "naive-bayes"),
    )
    assert "3-fold" in done.stdout
    results = json.loads((trackside.folder / "ranking/comparison.json").read_text())["results"]
    assert {r["recipe"]: r["ran_without"] for r in results} == {
        "two-level": ["time", "media id"],
        "naive-bayes": [],
    }
    page = (trackside.folder / "ranking/comparison.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_naive_bayes_lists_its_words_and_copies_of_test_posts_are_not_learnt(trackside, posts):
    test = labelled.write_csv(trackside.folder / "test.csv", labelled.rows(10))
    done = trackside.run(
        *("train", posts, "--target", "rumour", "--recipe", "naive-bayes", "--without", "lemmas"),
        *("--test", test, "--out", "model"),
    )
    assert "on 110 posts" in done.stdout
    informative = done.stdout.partition("Most informative words")[2].splitlines()
    assert next(line for line in informative if "fake" in line).split()[1] in labelled.CUES["fake"]


def test_a_watchs_added_model_labels_the_stream(trackside, posts, database_url):
    trackside.run("train", posts, "--target", "rumour", "--out", "flag")
    (trackside.folder / "trackside.toml").write_text('[watches.floods]\nextra_models = ["flag"]\n')
    live = [{"text": "A shark miracle in the street"}, {"text": "Rescue boats at the bridge"}]
    file = labelled.write_csv(trackside.folder / "live.csv", live)
    trackside.run("replay", file, "--watch", "floods", database_url=database_url)
    assert query(
        database_url,
        """SELECT watch, task, label, score > 0.5, starts_with(l.model, 'rumour-linear-')
        FROM labels l JOIN posts USING (watch, source, post_id) ORDER BY text""",
    ) == [("floods", "rumour", "fake", True, True), ("floods", "rumour", "real", True, True)]
    done = trackside.run("classify", file, "--watch", "floods", "--format", "csv")
    assert [row["rumour"] for row in csv.DictReader(done.stdout.splitlines())] == ["fake", "real"]


def test_corrections_teach_a_model_that_keeps_what_was_right(trackside, database, database_url):
    trackside.settings["database_url"] = database_url
    kinds = (
        "Worst filthy train ever in the",
        "Thank you for a wonderful clean",
        "Zorblat quux at the",
    )
    table = [{"text": f"{kind} {word}"} for kind in kinds for word in labelled.FILLER]
    trackside.run("replay", labelled.write_csv(trackside.folder / "live.csv", table))
    command = ("train", "--corrections", "--target", "sentiment", "--out", "model")
    assert "corrected sentiment" in trackside.fails(*command)
    odd = "SELECT watch, source, post_id FROM posts WHERE starts_with(text, 'Zorblat') LIMIT 4"
    for key in query(database_url, odd):
        correct(database, *key, sentiment="positive")
    trackside.run(*command)
    done = trackside.run(
        "classify", "-", "--model", "model", input="Zorblat quux\nWorst filthy train"
    )
    labels = [json.loads(line)["sentiment"] for line in done.stdout.splitlines()]
    assert labels == ["positive", "negative"]
