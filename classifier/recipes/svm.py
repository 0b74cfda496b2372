"""`svm`: stems and stop words of the post's language, TF-IDF, a linear SVM."""

from classifier.custom.examples import Examples
from classifier.custom.interface import Options
from classifier.recipes.cleaning import Cleaning
from classifier.recipes.estimators import BagOfWords, svm
from classifier.recipes.vectors import TfIdf

CLEANING = Cleaning(stopwords=True, stems=True)


def fit(examples: Examples, options: Options) -> BagOfWords:
    tfidf, counts = TfIdf.fit(CLEANING.switched(options.cleaning), examples.posts["text"])
    return BagOfWords(examples.head, tfidf, svm(tfidf.weigh(counts), examples.targets))


load = BagOfWords.load
