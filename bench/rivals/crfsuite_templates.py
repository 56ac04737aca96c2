"""CRFsuite on a task folder with train.txt, test.txt and a CRF++ template. Prints one JSON object.

Usage: crfsuite_templates.py train FOLDER MODEL
       crfsuite_templates.py tag FOLDER MODEL
Only CRFsuite's own work is timed: the features are expanded beforehand.
"""
import json
import re
import statistics
import sys
import time

import pycrfsuite

command, folder, model = sys.argv[1:]
templates = [line.strip() for line in open(f"{folder}/template") if line.startswith("U")]


def read(name):
    blocks = open(f"{folder}/{name}", encoding="utf-8").read().strip().split("\n\n")
    return [[line.split() for line in block.split("\n")] for block in blocks]


def expand(rows):
    def field(position, column):
        if position < 0:
            return f"_B{position}"
        return rows[position][column] if position < len(rows) else f"_B+{position - len(rows) + 1}"

    return [
        [form % tuple(field(token + offset, column) for offset, column in macros) for form, macros in compiled]
        for token in range(len(rows))
    ]


MACRO = re.compile(r"%x\[(-?\d+),(\d+)\]")
compiled = [(MACRO.sub("%s", text), [tuple(map(int, macro)) for macro in MACRO.findall(text)]) for text in templates]

if command == "train":
    trainer = pycrfsuite.Trainer(verbose=False)
    for rows in read("train.txt"):
        trainer.append(expand(rows), [row[-1] for row in rows])
    trainer.set_params({"c1": 0, "c2": 0.5, "feature.possible_transitions": True})
    trainer.train(model)
    print(json.dumps({"iterations": [[step["loss"], step["time"]] for step in trainer.logparser.iterations]}))
else:
    sentences = read("test.txt")
    gold = [row[-1] for rows in sentences for row in rows]
    lists = [expand(rows) for rows in sentences]
    tagger = pycrfsuite.Tagger()
    tagger.open(model)

    def rate(items):
        start = time.perf_counter()
        for sentence in items:
            tagger.tag(sentence)
        return len(gold) / (time.perf_counter() - start)

    sequences = [pycrfsuite.ItemSequence(sentence) for sentence in lists]
    tags = [tag for sentence in sequences for tag in tagger.tag(sentence)]
    print(json.dumps({
        "lists": statistics.median(rate(lists) for _ in range(5)),
        "sequences": statistics.median(rate(sequences) for _ in range(5)),
        "accuracy": sum(map(str.__eq__, tags, gold)) / len(gold),
    }))
