"""python-crfsuite on tokens given as dictionaries or lists. Prints one JSON object.

Usage: crfsuite_attributes.py train DATA MODEL
       crfsuite_attributes.py tag DATA MODEL
DATA is JSON: the items and tags to train on or, for tagging, the same sentences in each form.
"""
import json
import statistics
import sys
import time

import pycrfsuite

command, path, model = sys.argv[1:]
data = json.load(open(path, encoding="utf-8"))

if command == "train":
    start = time.perf_counter()
    trainer = pycrfsuite.Trainer(verbose=False)
    for items, tags in zip(data["items"], data["tags"]):
        trainer.append(items, tags)
    appending = time.perf_counter() - start
    trainer.set_params({"c1": 0, "c2": 1, "feature.possible_transitions": True})
    trainer.train(model)
    iterations = [[step["loss"], step["time"]] for step in trainer.logparser.iterations]
    print(json.dumps({"appending": appending, "iterations": iterations}))
else:
    tagger = pycrfsuite.Tagger()
    tagger.open(model)

    def rate(sentences):
        start = time.perf_counter()
        for items in sentences:
            tagger.tag(items)
        return sum(map(len, sentences)) / (time.perf_counter() - start)

    rates = {form: statistics.median(rate(sentences) for _ in range(5)) for form, sentences in data.items()}
    print(json.dumps({"rates": rates, "tags": [tag for items in data["objects"] for tag in tagger.tag(items)]}))
