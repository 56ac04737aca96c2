"""Times another tool's tagger as bench/matrix/taggers.ts times ours, on one thread. Prints one JSON object.

Usage: taggers.py (train | tag) NAME SENTENCES MODEL
SENTENCES is JSON: sentences of [word, tag]. Making features is timed. So is importing the tool, as part of both
training and loading.
"""
import json
import os
import pickle
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from word_features import features

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
command, name, path, model = sys.argv[1:]
sentences = [list(map(tuple, rows)) for rows in json.loads(Path(path).read_text(encoding="utf-8"))]
texts = [[word for word, _ in rows] for rows in sentences]
gold = [tag for rows in sentences for _, tag in rows]


# Each of these imports a tool, and gives a function that trains and one that opens the model. An open model is a
# function from sentences to all their tags.
def nltk_tagger():
    from nltk.tag import BigramTagger, BrillTaggerTrainer, DefaultTagger, UnigramTagger, brill, tnt

    def train():
        if name == "tnt":
            tagger = tnt.TnT(C=any(word[:1].isupper() for words in texts for word in words))
            tagger.train(sentences)
            return tagger
        tagger = UnigramTagger(sentences, backoff=DefaultTagger(Counter(gold).most_common(1)[0][0]))
        if name == "brill":
            return BrillTaggerTrainer(tagger, brill.fntbl37()).train(sentences, max_rules=200)
        return BigramTagger(sentences, backoff=tagger) if name == "bigram" else tagger

    def load():
        tagger = pickle.loads(Path(model).read_bytes())
        return lambda batch: [tag for rows in tagger.tag_sents(batch) for _, tag in rows]

    return train, load


def crfsuite_tagger():
    import pycrfsuite

    def train():
        trainer = pycrfsuite.Trainer(verbose=False)
        for words, rows in zip(texts, sentences):
            trainer.append(features(words), [tag for _, tag in rows])
        trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True})
        trainer.train(model)

    def load():
        tagger = pycrfsuite.Tagger()
        tagger.open(model)
        return lambda batch: [tag for words in batch for tag in tagger.tag(features(words))]

    return train, load


def scikit_tagger():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    classifier = {
        "libsvm": SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=1),
        "logistic": LogisticRegression(),
        "tree": DecisionTreeClassifier(criterion="entropy", random_state=1),
    }[name]

    def items(batch):
        return [item for words in batch for item in features(words)]

    def train():
        return make_pipeline(CountVectorizer(analyzer=list, dtype=float), classifier).fit(items(texts), gold)

    def load():
        pipeline = pickle.loads(Path(model).read_bytes())
        return lambda batch: pipeline.predict(items(batch)).tolist()

    return train, load


def spacy_tagger():
    import spacy
    from spacy.tokens import Doc

    def load():
        pipeline = spacy.load("en_core_web_sm", exclude=["parser", "senter", "attribute_ruler", "lemmatizer", "ner"])
        return lambda batch: [
            token.tag_ for document in pipeline.pipe(Doc(pipeline.vocab, words) for words in batch) for token in document
        ]

    return None, load


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def later_rate(work):
    times = []
    while sum(times) < 0.15:
        times.append(timed(work)[1])
    return len(gold) / statistics.median(times)


TOOLS = {
    **dict.fromkeys(["unigram", "bigram", "tnt", "brill"], nltk_tagger),
    **dict.fromkeys(["libsvm", "logistic", "tree"], scikit_tagger),
    "crfsuite": crfsuite_tagger,
    "spacy": spacy_tagger,
}
(train, load), importing = timed(TOOLS[name])
if command == "train":
    trained, seconds = timed(train)
    if trained:
        Path(model).write_bytes(pickle.dumps(trained))
    print(json.dumps({"training": importing + seconds}))
else:
    tag, opening = timed(load)
    opening += timed(lambda: tag(texts[:1]))[1]
    found, seconds = timed(lambda: tag(texts))
    print(json.dumps({
        "importing": importing,
        "loading": importing + opening,
        "first": len(gold) / seconds,
        "later": later_rate(lambda: tag(texts)),
        "single": later_rate(lambda: [tag([words]) for words in texts]),
        "accuracy": sum(map(str.__eq__, found, gold)) / len(gold),
    }))
