"""CRFsuite with the usual word features, on a folder with train.tsv and test.tsv. Prints one JSON object.

Usage: crfsuite_words.py FOLDER MODEL
The training time is CRFsuite's own 100 iterations. The tagging rate includes making the features, as in use.
"""
import itertools
import json
import sys
import time

import pycrfsuite

folder, model = sys.argv[1:]


def read(name):
    blocks = open(f"{folder}/{name}.tsv", encoding="utf-8").read().strip().split("\n\n")
    return [tuple(zip(*(line.split("\t") for line in block.split("\n")))) for block in blocks]


def shape(word):
    kinds = ("A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else "x" if c > "\u02ff" else c for c in word)
    return "".join(kind for kind, _ in itertools.groupby(kinds))


def features(words):
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    shapes = ["<s>", *map(shape, words), "</s>"]
    items = []
    for token, word in enumerate(words):
        before, here, after = lower[token + 1 : token + 4]
        items.append([
            "bias", f"w={word}", f"b-={before} {here}", f"b+={here} {after}", f"e-={before[-3:]}", f"e+={after[-3:]}",
            *(f"l{place}={lower[token + place]}" for place in range(5)),
            *(f"p{size}={here[:size]}" for size in range(1, 5)),
            *(f"s{size}={here[-size:]}" for size in range(1, 6)),
            *(f"h{place}={shapes[token + place]}" for place in range(3)),
        ])
    return items


trainer = pycrfsuite.Trainer(verbose=False)
for words, tags in read("train"):
    trainer.append(features(words), tags)
trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True})
start = time.perf_counter()
trainer.train(model)
seconds = time.perf_counter() - start

tagger = pycrfsuite.Tagger()
tagger.open(model)
test = read("test")
gold = [tag for _, tags in test for tag in tags]
rates = []
for _ in range(5):
    start = time.perf_counter()
    found = [tag for words, _ in test for tag in tagger.tag(features(words))]
    rates.append(len(gold) / (time.perf_counter() - start))
print(json.dumps({"seconds": seconds, "rate": sorted(rates)[2], "accuracy": sum(map(str.__eq__, found, gold)) / len(gold)}))
