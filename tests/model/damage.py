"""Ways to damage a file, for the seeded fuzz tests."""

import json
import os

ROUNDS = int(os.environ.get("BACKSCOPE_FUZZ_ROUNDS", "80"))
ODD_VALUES = [None, -1, 0, 1, 3, 2**53, 10**30, 1e308, 0.5, "", "relu", "arrays/0.npy", [], [0], [[1, 1]], {}, True]


def with_bytes_changed(content, rng):
    content = bytearray(content)
    if rng.random() < 0.2:
        return content[: rng.randrange(len(content))]
    for _ in range(rng.choice([1, 2, 8])):
        content[rng.randrange(rng.choice([min(200, len(content)), len(content)]))] = rng.randrange(256)
    return content


def with_a_value_changed(text, rng):
    tree = node = json.loads(text)
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.9):
            node[key] = rng.choice(ODD_VALUES)
            return json.dumps(tree)
        node = node[key]
