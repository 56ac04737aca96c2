"""LIBSVM, through scikit-learn's SVC: libsvm.py FOLDER SENTENCES. Prints its figures as JSON.

Its features follow tagloom's default templates. Only LIBSVM's own processor time is counted: the features are
prepared beforehand.
"""

import itertools
import json
import sys
import time
import unicodedata
from pathlib import Path

import numpy
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import SVC


def read(path):
    blocks = path.read_text(encoding="utf-8").strip("\n").split("\n\n")
    return [[line.split("\t") for line in block.split("\n")] for block in blocks]


def character_class(character):
    category = unicodedata.category(character)
    classes = {"Lu": "A", "Lt": "A", "Ll": "a", "Nd": "0"}
    return classes.get(category, "x" if category[0] in "LM" else character)


def features(words, token):
    def near(offset, view=str.lower):
        return view(words[token + offset]) if 0 <= token + offset < len(words) else "(outside)"

    def shape(word):
        return "".join(name for name, _ in itertools.groupby(map(character_class, word)))

    return {
        "bias": "1",
        "word": words[token],
        "before": f"{near(-1)} {near(0)}",
        "after": f"{near(0)} {near(1)}",
        **{f"lower{offset}": near(offset) for offset in range(-2, 3)},
        **{f"prefix{size}": near(0)[:size] for size in range(1, 5)},
        **{f"suffix{size}": near(0)[-size:] for size in range(1, 6)},
        **{f"ending{offset}": near(offset, lambda word: word.lower()[-3:]) for offset in (-1, 1)},
        **{f"shape{offset}": near(offset, shape) for offset in range(-1, 2)},
    }


def examples(sentences, vectorize):
    texts = [[word for word, _ in sentence] for sentence in sentences]
    matrix = vectorize([features(words, token) for words in texts for token in range(len(words))])
    # LIBSVM takes only 32-bit indexes.
    matrix.indices, matrix.indptr = matrix.indices.astype(numpy.int32), matrix.indptr.astype(numpy.int32)
    return matrix, [tag for sentence in sentences for _, tag in sentence]


folder, limit = Path(sys.argv[1]), int(sys.argv[2])
vectorizer = DictVectorizer()
training = examples(read(folder / "train.tsv")[:limit], vectorizer.fit_transform)
test, gold = examples(read(folder / "test.tsv"), vectorizer.transform)
start = time.process_time()
machine = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=1).fit(*training)
trained = time.process_time()
found = machine.predict(test)
tagging = time.process_time() - trained
print(json.dumps({"training": trained - start, "tagging": tagging, "accuracy": float(numpy.mean(found == gold))}))
