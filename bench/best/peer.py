"""Runs a checkout of vecmap on the job in a folder. Prints one JSON object.

Its own main() does the work. Only its reading and writing of text vectors is replaced, which would
take minutes and is in no figure.
"""
import json
import os
import resource
import sys

import numpy as np

task, checkout, folder = sys.argv[1:]
os.chdir(folder)
sys.dont_write_bytecode = True
sys.path.insert(0, checkout)
import embeddings  # noqa: E402
import map_embeddings  # noqa: E402

CANDIDATES = 30
NEIGHBOURS = 10
TIMED_ROUNDS = 5

with open("job.json", encoding="utf-8") as file:
    job = json.load(file)
mapped = []


def read(file, dtype):
    words = job[file.name]
    return words, np.fromfile(file.name, dtype="float32").reshape(len(words), -1)


def run(*flags):
    embeddings.read = read
    embeddings.write = lambda words, matrix, file: mapped.append(matrix)
    sys.argv = ["map_embeddings.py", *flags, "source", "target", os.devnull, os.devnull]
    map_embeddings.main()


def nearest(queries, targets, k):
    import torch

    found = [(block @ targets.T).topk(min(k, len(targets)), sorted=False) for block in queries.split(256)]
    return torch.cat([part.values for part in found]), torch.cat([part.indices for part in found])


def supervised():
    """CSLS among each word's 30 nearest targets, with hubs judged by the whole source vocabulary."""
    import torch

    run("--supervised", "train.txt")
    x, z = (torch.nn.functional.normalize(torch.from_numpy(matrix)) for matrix in mapped)
    cosines, candidates = nearest(x[job["queries"]], z, CANDIDATES)
    needed, places = candidates.unique(return_inverse=True)
    hubness = nearest(z[needed], x, NEIGHBOURS)[0].mean(1)
    best = (2 * cosines - hubness[places]).argmax(1, keepdim=True)
    return {"targets": candidates.gather(1, best).flatten().tolist()}


def identical():
    """Each line of vecmap's log ends with the seconds of one round."""
    seconds = []

    def log(line, file):
        seconds.append(float(line.split("\t")[-1]))
        if len(seconds) == TIMED_ROUNDS:
            raise StopIteration

    map_embeddings.print = log
    try:
        run("--identical", "--log", os.devnull)
    except StopIteration:
        pass
    return {"roundSeconds": seconds, "peakMB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


print(json.dumps({"supervised": supervised, "identical": identical}[task]()))
