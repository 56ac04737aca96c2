"""Times the tagger of spaCy's small English model on one thread: spacy_tagger.py FILE. Prints its figures as JSON.

FILE has a JSON array of sentences, each an array of words, so that spaCy's tokenizer is not timed.
"""

import json
import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import spacy
from spacy.tokens import Doc

sentences = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
pipeline = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
start = time.process_time()
documents = pipeline.pipe(Doc(pipeline.vocab, words=words) for words in sentences)
tags = [[token.tag_ for token in document] for document in documents]
seconds = time.process_time() - start
print(json.dumps({"version": spacy.__version__, "tokens": sum(map(len, tags)), "seconds": seconds}))
