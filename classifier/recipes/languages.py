"""Stop words and stems for English, Swahili and Arabic."""

import re
from functools import lru_cache

from nltk.stem import SnowballStemmer

# Words of negation are not stop words: they turn a sentiment round.
_STOP_WORDS = {
    "en": """a about after again all am an and any are as at be because been before being between
        both by did do does doing during each for from further had has have having he her here hers
        him his how i if in into is it its just me my myself of on once or other our ours own rt s
        same she so some such than that the their theirs them then there these they this those
        through to until was we were what when where which while who whom why will with you your
        yours""",
    "sw": """akiwa alikuwa ama ambacho ambao ambapo ambayo ambaye au baada basi cha hadi hao hapa
        hapo hata hawa haya hayo hii hiki hili hilo hivi hivyo hiyo hizi hizo huku huo huu huyo huyu
        ili ilikuwa je kabla kama kati katika kila kisha kuhusu kuna kutoka kuwa kwa kwamba kwani
        kwenye la mimi mpaka mwa na nao naye ndani ndio ndiyo ni nini nyinyi pale pia sasa sisi tena
        tu vya wa wake wakati wako wangu wao wenu wetu wewe ya yake yako yangu yao yenu yetu yeye za
        zake zako zangu zao zetu""",
    "ar": """في من على إلى الى عن مع هذا هذه ذلك تلك هناك هنا التي الذي الذين أن ان إن أو او ثم و
        ف ب ل يا قد كان كانت يكون هو هي هم نحن أنا انا أنت انت كل بعد قبل بين حتى عند كما إذا
        اذا له لها لهم به بها فيه فيها منه منها عليه عليها أي اي حيث أيضا ايضا""",
}
STOP_WORDS = {lang: frozenset(words.split()) for lang, words in _STOP_WORDS.items()}
_SNOWBALL = {"en": SnowballStemmer("english"), "ar": SnowballStemmer("arabic")}
# A verb's subject, tense and relative marks, or a noun's class mark; then the stem; then endings.
_SWAHILI = re.compile(
    r"(?:(?P<negative>ha(?:tu|m|wa|ya|i|u|zi|ki|vi|li)?|si)(?:ja|ku|ta)"
    r"|(?:ni|u|a|tu|m|wa|ya|i|li|zi|ki|vi)(?:na|me|li|ta|ki|ka)(?:[yzlcv]h?y?o|ye|po)?"
    r"|ku|wa|vi|ki|ma|mi|m)?(?P<stem>\w{3,}?)(?:ishwa|isha|iwa|ana|eni|ia|wa|[aeiou])?"
)


@lru_cache(100_000)
def stem(word: str, lang: str) -> str:
    if lang in _SNOWBALL:
        return str(_SNOWBALL[lang].stem(word))
    if lang == "sw" and (parts := _SWAHILI.fullmatch(word)):
        return ("ha-" if parts["negative"] else "") + parts["stem"]
    return word
