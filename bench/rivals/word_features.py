"""The usual features of a word in its sentence, which follow tagloom's default templates."""
import itertools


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
