"""Opens an exported model in python-crfsuite, and prints its tags for a test file and its objective on a training file.

Usage: crfsuite_export.py MODEL TEMPLATE TRAIN TEST C2
"""
import json
import math
import struct
import sys

import pycrfsuite

from templates import read

model, template, train, test, c2 = sys.argv[1:]
tagger = pycrfsuite.Tagger()
tagger.open(model)
loss = 0
for items, tags in read(template, train):
    tagger.set(items)
    loss -= math.log(tagger.probability(tags))
# CRFsuite's own dump rounds the weights, so they are taken from the file.
with open(model, "rb") as file:
    data = file.read()
(count,) = struct.unpack_from("<I", data, 56)
squares = sum(weight**2 for (weight,) in struct.iter_unpack("<12xd", data[60 : 60 + 20 * count]))
tags = [tag for items, _ in read(template, test) for tag in tagger.tag(items)]
print(json.dumps({"objective": loss + float(c2) * squares, "tags": tags}))
