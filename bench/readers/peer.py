"""peer.py VECMAP_DIR FILE times vecmap's reader, called as its map_embeddings.py calls it."""

import json
import resource
import sys
import time

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import embeddings  # noqa: E402

started, cpu_before = time.perf_counter(), time.process_time()
with open(sys.argv[2], encoding="utf-8", errors="surrogateescape") as file:
    embeddings.read(file, dtype="float32")
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
reading = {
    "seconds": round(time.perf_counter() - started, 3),
    "cpuSeconds": round(time.process_time() - cpu_before, 3),
    "peakMB": round(peak / 1e6),
}
print(json.dumps(reading))
