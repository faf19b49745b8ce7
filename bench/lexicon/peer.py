"""Runs a checkout of vecmap, or of the authors' fork. Prints one JSON object."""
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

task, checkout, folder, source, target, *flags = sys.argv[1:]
os.chdir(folder)
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
sys.dont_write_bytecode = True
sys.path.insert(0, checkout)
LOG = Path("rounds.log")


def command(script, *args):
    return [sys.executable, os.path.join(checkout, script), *args]


def mapping(inputs, *args):
    LOG.write_text("")
    return command("map_embeddings.py", *inputs, "source.mapped", "target.mapped", f"--log={LOG}", *args)


def logged():
    """The peer's own log: round, 100 x objective, and the round's seconds last."""
    rounds = [line.split("\t") for line in LOG.read_text().splitlines()]
    return {
        "seconds": sum(float(fields[-1]) for fields in rounds),
        "objective": float(rounds[-1][1]) / 100,
        "rounds": len(rounds),
        "peakMB": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024,
    }


def converge():
    subprocess.run(mapping([source, target], "--acl2017"), check=True)
    return logged()


def one_round():
    with subprocess.Popen(mapping([source, target], "--acl2017")) as peer:
        while not LOG.read_text().endswith("\n"):
            if peer.poll() is not None:
                sys.exit("vecmap ended before its first round did.")
            time.sleep(0.5)
        peer.terminate()
    result = logged()
    return {**result, "seconds": result["seconds"] / result["rounds"]}


def authors():
    # Their code looks for normalised vectors at this path when it builds the adjustment.
    inputs = [f"data/embeddings/unit-center/{name}.emb.txt" for name in ("en", "de")]
    os.makedirs(os.path.dirname(inputs[0]), exist_ok=True)
    for raw, normalised in zip((source, target), inputs):
        if not os.path.exists(normalised):
            subprocess.run(command("normalize_embeddings.py", "unit", "center", "-i", raw, "-o", normalised), check=True)
    subprocess.run(mapping(inputs, "--self_learning", *flags), check=True)
    return logged()


def read():
    import embeddings

    started = time.perf_counter()
    with open(source, encoding="utf-8", errors="surrogateescape") as file:
        embeddings.read(file, dtype="float32")
    return {"seconds": time.perf_counter() - started}


def pairs():
    import ortho
    import scipy.sparse  # noqa: F401  (loaded before the clock starts)

    sides = [[line.split(" ", 1)[0] for line in open(path, encoding="utf-8", newline="\n")][1:] for path in (source, target)]
    # Their builder is handed the words, and its result is not written: the search and its matrix are timed.
    ortho.getEmbeds = lambda *_: (sides[0], None, sides[1], None)
    ortho.save_sparse_csr = lambda *_: None
    started = time.perf_counter()
    matrix = ortho.createAndSaveSimilarityMatrix("en", "de", 1, None)
    return {"seconds": time.perf_counter() - started, "pairs": int(matrix.nnz), "sum": float(matrix.sum())}


TASKS = {"converge": converge, "round": one_round, "authors": authors, "read": read, "pairs": pairs}
print(json.dumps(TASKS[task]()))
