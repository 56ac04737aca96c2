"""CRFsuite on a task folder with train.txt, test.txt and a CRF++ template. Prints JSON.

Usage: crfsuite_templates.py (train | tag) FOLDER MODEL ITERATIONS
Only CRFsuite's own work is timed: the features are expanded beforehand.
"""
import json
import statistics
import sys
import time

import pycrfsuite

from templates import read

command, folder, model, iterations = sys.argv[1:]

if command == "train":
    trainer = pycrfsuite.Trainer(verbose=False)
    for items, tags in read(f"{folder}/template", f"{folder}/train.txt"):
        trainer.append(items, tags)
    trainer.set_params({"c1": 0, "c2": 0.5, "max_iterations": int(iterations), "feature.possible_transitions": True})
    trainer.train(model)
    print(json.dumps([[step["loss"], step["time"]] for step in trainer.logparser.iterations]))
else:
    test = list(read(f"{folder}/template", f"{folder}/test.txt"))
    sequences = [pycrfsuite.ItemSequence(items) for items, _ in test]
    gold = [tag for _, tags in test for tag in tags]
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    rates = []
    for _ in range(5):
        start = time.perf_counter()
        found = [tagger.tag(sentence) for sentence in sequences]
        rates.append(len(gold) / (time.perf_counter() - start))
    right = sum(map(str.__eq__, (tag for tags in found for tag in tags), gold))
    print(json.dumps({"rate": statistics.median(rates), "accuracy": right / len(gold)}))
