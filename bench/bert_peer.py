"""Trains Hugging Face's BertForMaskedLM on the lines of a job file, and prints its speed."""

import json
import random
import sys
import time
from collections import defaultdict

import torch
import transformers
from transformers import BertConfig, BertForMaskedLM

Batch = dict[str, torch.Tensor]


def bucketed(lines: list[list[list[int]]], batch_tokens: int) -> list[Batch]:
    """Full batches of lines of one length, so that no token is padding. A line is [ids, labels]."""
    by_length = defaultdict(list)
    for line in lines:
        by_length[len(line[0])].append(line)
    batches = []
    for length, same in by_length.items():
        size = round(batch_tokens / length)
        for start in range(0, len(same) - size + 1, size):
            ids, labels = zip(*same[start : start + size])
            batches.append({"input_ids": torch.tensor(ids), "labels": torch.tensor(labels)})
    random.Random(1).shuffle(batches)
    return batches


def main(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        job = json.load(file)
    torch.manual_seed(1)
    model = BertForMaskedLM(BertConfig(**job["config"])).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=job["learningRate"], fused=True)
    # The peer's batches are made before its clock starts.
    batches = bucketed(job["lines"], job["batchTokens"])[: job["warmUpSteps"] + job["steps"]]

    def train(some: list[Batch]) -> None:
        for batch in some:
            model(**batch).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()

    train(batches[: job["warmUpSteps"]])
    timed = batches[job["warmUpSteps"] :]
    started = time.perf_counter()
    train(timed)
    seconds = time.perf_counter() - started
    tokens = sum(batch["input_ids"].numel() for batch in timed)
    peer = f"PyTorch {torch.__version__}, transformers {transformers.__version__}"
    print(json.dumps({"tokensPerSecond": tokens / seconds, "peer": peer}))


main(sys.argv[1])
