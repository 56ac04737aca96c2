"""Times one of NLTK's taggers: nltk_taggers.py (tnt | brill) FOLDER. Prints its figures as JSON."""

import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from nltk.tag import BrillTaggerTrainer, DefaultTagger, UnigramTagger, brill, tnt


def read(path):
    blocks = path.read_text(encoding="utf-8").strip("\n").split("\n\n")
    return [[tuple(line.split("\t")) for line in block.split("\n")] for block in blocks]


def train_tnt(sentences):
    tagger = tnt.TnT(C=any(word[:1].isupper() for sentence in sentences for word, _ in sentence))
    tagger.train(sentences)
    return tagger


def train_brill(sentences):
    commonest = Counter(tag for sentence in sentences for _, tag in sentence).most_common(1)[0][0]
    initial = UnigramTagger(sentences, backoff=DefaultTagger(commonest))
    return BrillTaggerTrainer(initial, brill.fntbl37()).train(sentences, max_rules=200)


def timed(work):
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


name, folder = sys.argv[1], Path(sys.argv[2])
training, dev, test = (read(folder / f"{split}.tsv") for split in ("train", "dev", "test"))
tagger, training_seconds = timed(lambda: {"tnt": train_tnt, "brill": train_brill}[name](training))
tagger.tag_sents([[word for word, _ in sentence] for sentence in dev])
words = [[word for word, _ in sentence] for sentence in test]
passes = [timed(lambda: tagger.tag_sents(words)) for _ in range(4)]
right = [found == gold for pair in zip(passes[0][0], test) for found, gold in zip(*pair)]
figures = {
    "training": training_seconds,
    "firstPass": passes[0][1],
    "laterPass": statistics.median(seconds for _, seconds in passes[1:]),
    "accuracy": sum(right) / len(right),
}
print(json.dumps(figures))
