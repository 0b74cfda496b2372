import subprocess
import sys
from difflib import SequenceMatcher

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from classifier import builtin
from classifier.cascade import SURE, doubtful
from classifier.domains import HEADS
from classifier.loading import load
from classifier.text import MAX_CHARACTERS
from classifier.training.corpus import WRITTEN, read_written

NEGATIVE = [
    "The new coach is filthy",
    "I don’t like this train",
    "#WorstService",
    "😡😡😡",
    "Train is 5 hours late",
    "Great, only 6 hours late",
]
DOCTOR = "Please send a doctor to coach S5 of 12951, my father has chest pain"
BARE_TAG = "#IndianRailways"
HELD_OUT = pl.read_csv(WRITTEN / "heldout" / "services-swahili.csv")


@pytest.fixture(params=["accurate", "fast"], scope="module")
def model(request):
    return request.param


def label(model, texts, domain="railway"):
    return load(model, domain).label(pl.DataFrame({"text": texts}, {"text": pl.String}))


def test_accurate_is_the_default():
    assert load(None, "railway").name.startswith("accurate-")


@pytest.mark.parametrize("text", NEGATIVE)
def test_faults_anger_and_sarcasm_are_negative(model, text):
    assert label(model, [text])["sentiment"].item() == "negative"


def test_a_bare_hashtag_is_neutral(model):
    assert label(model, [BARE_TAG])["sentiment"].item() == "neutral"


def test_a_call_for_a_doctor_is_an_urgent_medical_request(model):
    row = label(model, [DOCTOR]).row(0, named=True)
    assert (row["urgent"], row["intent"]) == (True, "request")
    assert (row["topics"], row["trains"]) == (["medical"], ["12951"])


@pytest.mark.parametrize(
    "spelling",
    ["I don’t like this train", "I don't like this 𝐭𝐫𝐚𝐢𝐧", "I  don't\nlike this train "],
)
def test_typography_changes_no_label_or_confidence(model, spelling):
    labels = label(model, ["I don't like this train", spelling]).drop("lang")
    assert labels.row(0) == labels.row(1)


def test_no_written_example_is_near_a_post_that_these_tests_label():
    examples = read_written()["text"].str.to_lowercase().to_list()
    assert not set(HELD_OUT["text"].str.to_lowercase()) & set(examples)
    for text in [*NEGATIVE, DOCTOR, BARE_TAG]:
        matcher = SequenceMatcher(b=text.lower())
        for example in examples:
            matcher.set_seq1(example)
            assert matcher.quick_ratio() < 0.8 or matcher.ratio() < 0.8, example


@pytest.mark.parametrize("domain", HEADS)
def test_labels_do_not_depend_on_the_batch(model, domain):
    texts = [*NEGATIVE, DOCTOR, "", "zzqx unheardofword " * 40, *HELD_OUT["text"].head(15)]
    alone = pl.concat(label(model, [text], domain) for text in texts)
    assert_frame_equal(label(model, texts, domain), alone, check_exact=True)
    assert_frame_equal(
        label(model, texts[::-1] * 50, domain)[: len(texts)], alone.reverse(), check_exact=True
    )


@pytest.mark.parametrize("domain", HEADS)
def test_an_empty_batch_has_the_same_columns(model, domain):
    assert label(model, [], domain).schema == label(model, ["late"], domain).schema


@pytest.mark.parametrize("domain", HEADS)
def test_a_post_with_no_words_is_neutral_and_not_urgent(model, domain):
    labels = label(model, ["", None, " ", "https://a.example/x", "@someone"], domain)
    assert labels.select("sentiment", "urgent", "topics").rows() == [("neutral", False, [])] * 5


@settings(max_examples=25, deadline=None, derandomize=True)
@given(texts=st.lists(st.text(max_size=30), max_size=4))
def test_any_text_gets_a_sentiment_and_a_confidence(model, texts):
    labels = label(model, texts)
    assert len(labels) == len(texts)
    assert labels["confidence"].is_between(0, 1).all()


@pytest.mark.parametrize("piece", ["😡", "!", "The fan is broken. "])
def test_the_model_reads_a_bounded_part_of_a_huge_post(model, piece):
    huge = piece * 10_000
    labels = label(model, [huge, huge[:MAX_CHARACTERS]]).select("sentiment", "confidence")
    assert labels.row(0) == labels.row(1)


def test_services_knows_everyday_swahili_complaints(model):
    complaints = HELD_OUT.filter(intent="complaint")
    labels = label(model, complaints["text"], "services")
    assert (labels["sentiment"] == "negative").mean() > 0.85
    for topic in ("water", "electricity", "health", "education", "roads"):
        about = complaints["topics"].str.contains(topic)
        assert labels.filter(about)["topics"].list.contains(topic).mean() > 0.7, topic


def test_the_general_watch_has_no_topics(model):
    assert label(model, [DOCTOR], "general").select("urgent", "topics").row(0) == (True, [])


@pytest.mark.parametrize("domain", HEADS)
def test_the_encoder_reads_every_post_that_may_be_urgent(domain):
    heads = builtin.accurate(domain).heads
    certain = {h.name: np.eye(len(h.classes), dtype=np.float32)[[0, 0]] for h in heads}
    (cutoff,) = next(head.cutoffs for head in heads if head.name == "urgent")
    certain["urgent"] = np.array([[(1 - SURE["urgent"]) / 2], [cutoff / 5]])
    assert doubtful(heads, certain).tolist() == [False, True]


def test_labelling_imports_no_training_library():
    script = (
        "import sys, polars; from classifier.loading import load;"
        "load(None, 'railway').label(polars.DataFrame({'text': ['is this a doubt']}));"
        "print(*{'sklearn', 'torch', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_weights_fit_in_45_megabytes():
    assert sum(p.stat().st_size for p in builtin.WEIGHTS.rglob("*") if p.is_file()) <= 45_000_000
