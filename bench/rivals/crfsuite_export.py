"""Opens an exported model in python-crfsuite, and prints its tags for a test file and its objective on a training file.

Usage: crfsuite_export.py MODEL TEMPLATE TRAIN TEST C2
"""
import json
import math
import re
import struct
import sys

import pycrfsuite

model, template, train, test, c2 = sys.argv[1:]
with open(template, encoding="utf-8") as file:
    templates = [re.split(r"%x\[(-?\d+),(\d+)\]", line.strip()) for line in file if line.startswith("U")]


def read(path):
    """Each sentence's expanded templates and its tags."""
    with open(path, encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    for block in blocks:
        rows = [line.split() for line in block.split("\n")]

        def field(at, column):
            return f"_B{at}" if at < 0 else f"_B+{at - len(rows) + 1}" if at >= len(rows) else rows[at][column]

        def expand(parts, token):
            macros = zip(parts[1::3], parts[2::3], parts[3::3])
            return parts[0] + "".join(field(token + int(row), int(column)) + text for row, column, text in macros)

        yield [[expand(parts, token) for parts in templates] for token in range(len(rows))], [row[-1] for row in rows]


tagger = pycrfsuite.Tagger()
tagger.open(model)
loss = 0
for items, tags in read(train):
    tagger.set(items)
    loss -= math.log(tagger.probability(tags))
# CRFsuite's own dump rounds the weights, so they are taken from the file.
with open(model, "rb") as file:
    data = file.read()
(count,) = struct.unpack_from("<I", data, 56)
squares = sum(weight**2 for (weight,) in struct.iter_unpack("<12xd", data[60 : 60 + 20 * count]))
tags = [tag for items, _ in read(test) for tag in tagger.tag(items)]
print(json.dumps({"objective": loss + float(c2) * squares, "tags": tags}))
