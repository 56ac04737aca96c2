"""Reads a column file, and expands CRF++'s unigram templates over it."""
import re

MACRO = re.compile(r"%x\[(-?\d+),(\d+)\]")


def read(template, path):
    """Yields each sentence's attributes and tags."""
    with open(template, encoding="utf-8") as file:
        lines = [line.strip() for line in file if line.startswith("U")]
    forms = [(MACRO.sub("%s", line), [tuple(map(int, macro)) for macro in MACRO.findall(line)]) for line in lines]
    with open(path, encoding="utf-8") as file:
        blocks = file.read().strip().split("\n\n")
    for block in blocks:
        rows = [line.split() for line in block.split("\n")]

        def field(at, column):
            return f"_B{at}" if at < 0 else f"_B+{at - len(rows) + 1}" if at >= len(rows) else rows[at][column]

        items = [
            [form % tuple(field(token + offset, column) for offset, column in macros) for form, macros in forms]
            for token in range(len(rows))
        ]
        yield items, [row[-1] for row in rows]
