from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.words import standing_out

USUAL = [f"The train is late by {n} minutes" for n in range(40)]


def words(texts, background=USUAL):
    return {term.text for term in standing_out(texts, background)}


def test_new_words_and_collocations_stand_out_and_usual_ones_do_not():
    texts = ["Train late, AC failure", "ac failures again", "AC failure and leaking", "It leaks"]
    assert words(texts) == {"ac failure", "leaking"}


def test_hindi_hinglish_and_swahili_lose_their_stop_words():
    texts = ["पानी नहीं है।", "यहां पानी नहीं है", "khana nahi hai", "ye khana hai", "umeme na sisi"]
    assert words([*texts, "hakuna umeme na"]) == {"पानी", "khana", "umeme"}


def test_masks_handles_links_and_numbers_are_not_words():
    tail = "@user [number] [link] [email] @some_one a.b@mail.example https://a.example/x 98765"
    assert words([f"smoke {tail}", f"{tail} smoke"]) == {"smoke"}


def test_copies_of_one_text_count_once():
    assert words(["smoke in the pantry"] * 9) == set()


def test_with_no_background_the_commonest_come_first():
    terms = standing_out(["fan", "rat, fan", "fan; a rat"], [])
    assert [(term.text, term.posts) for term in terms] == [("fan", 3), ("rat", 2)]


def test_only_the_start_of_a_huge_text_is_read():
    assert words([f"smoke {start}{'a.' * 100_000} fire" for start in "xy"]) == {"smoke"}


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(), max_size=6), st.lists(st.text(), max_size=6))
def test_any_text_gives_terms_within_the_counts(texts, background):
    for term in standing_out(texts, background, least=1):
        assert 1 <= term.posts <= len(texts)
        assert term.posts_before <= len(background)
