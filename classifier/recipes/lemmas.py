"""English lemmas, by WordNet and part-of-speech tags. NLTK's data is fetched on first use."""

import pickle
from functools import cache, lru_cache

import nltk
from nltk.stem import WordNetLemmatizer
from nltk.tag import PerceptronTagger

from classifier.errors import ModelError

_PARTS_OF_SPEECH = {"J": "a", "V": "v", "R": "r"}
_NLTK_DATA = ("wordnet", "averaged_perceptron_tagger_eng")
_OLDER_TAGGER = "taggers/averaged_perceptron_tagger/averaged_perceptron_tagger.pickle"


def english_lemmas(words: list[str]) -> list[str]:
    return [_lemma(word, _PARTS_OF_SPEECH.get(tag[0], "n")) for word, tag in _tagger().tag(words)]


@lru_cache(100_000)
def _lemma(word: str, part_of_speech: str) -> str:
    return str(WordNetLemmatizer().lemmatize(word, part_of_speech))


@cache
def _tagger() -> PerceptronTagger:
    try:
        return _load_nltk_data()
    except LookupError:
        if all(nltk.download(name, quiet=True) for name in _NLTK_DATA):
            return _load_nltk_data()
    except PermissionError as refusal:
        raise ModelError(f"NLTK will not read its data: {refusal}. See docs/recipes.md.") from None
    raise ModelError(
        "Lemmas need NLTK's data, which could not be downloaded. Run `python -m nltk.downloader "
        f"{' '.join(_NLTK_DATA)}` where there is a connection, or train --without lemmas."
    )


def _load_nltk_data() -> PerceptronTagger:
    _lemma("trains", "n")
    try:
        return PerceptronTagger()
    except LookupError:
        with nltk.data.find(_OLDER_TAGGER).open() as file:
            return PerceptronTagger.decode_json_obj(_PlainData(file).load())


class _PlainData(pickle.Unpickler):
    """conda-forge's nltk_data holds the tagger as a pickle. This reads it and can run nothing."""

    def find_class(self, module: str, name: str) -> type:
        if name != "set":
            raise LookupError(name)
        return set
