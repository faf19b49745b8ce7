"""peer.py VECMAP WORDS.json: times the authors' symmetric delete, with its similarities, at k = 1."""
import json
import sys
import time

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import ortho

with open(sys.argv[2], encoding="utf-8") as file:
    sources, targets = json.load(file)

started = time.perf_counter()
index = ortho.lexDeleteAugment(targets, 1)
# Their own loop also fills a scipy matrix, which is left out in their favour.
pairs = sum(
    len({other: ortho.similarity(word, other) for other in ortho.matches(index, word, 1)})
    for word in sources
    if len(word) <= 30
)
print(json.dumps({"pairs": pairs, "seconds": time.perf_counter() - started}))
