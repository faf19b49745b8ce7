"""Trains BERT in PyTorch, a turn at a time. Each line of input is a request, and gets a line of JSON.

The first line is the job. peer.ts has the types of them all.
"""

import json
import sys
import time
from collections import defaultdict
from typing import NamedTuple

import torch
import transformers
from models import MODELS
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertForMaskedLM

IGNORED = -100
# A variant goes round this many batches, so that one round warms it up for every shape.
ROUND = 8
LARGEST_LOSS_GAP = 1e-4

Word = list[list[int]]  # Its ids, and a label for each.


class Batch(NamedTuple):
    tokens: int
    inputs: tuple


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, filler)


def batch_of(rows: list[list[Word]], length: int, slots: int = 0) -> Batch:
    """Lays each row's words end to end. Spare slots repeat the first token, and predict nothing."""

    def lay_out(values, filler: int) -> torch.Tensor:
        flat = [[x for at, word in enumerate(row) for x in values(at, word)] for row in rows]
        return torch.tensor([row + [filler] * (length - len(row)) for row in flat])

    ids = lay_out(lambda _, word: word[0], 0)
    positions = lay_out(lambda _, word: range(len(word[0])), 0)
    segments = lay_out(lambda at, word: [at + 1] * len(word[0]), 0)
    labels = lay_out(lambda _, word: word[1], IGNORED).flatten()
    apart = segments[:, None, :, None] != segments[:, None, None, :]
    targets = (labels != IGNORED).nonzero().flatten()
    # The first token starts a word, and so has no label.
    targets = torch.nn.functional.pad(targets, (0, max(0, slots - len(targets))))
    mask = apart * -1e9 if apart.any() else None
    return Batch(int(segments.count_nonzero()), (ids, positions, mask, targets, labels[targets]))


def packed(batches: list[list[list[Word]]], length: int) -> list[Batch]:
    """Our own batches, row for row, all of one shape."""
    slots = max(len(batch_of(rows, length).inputs[-1]) for rows in batches[:ROUND])
    return [batch_of(rows, length, slots) for rows in batches[:ROUND]]


def bucketed(batches: list[list[list[Word]]], length: int) -> list[Batch]:
    """Batches as large, each of words of one length, which need no padding and no mask."""
    by_length = defaultdict(list)
    for word in (word for rows in batches for row in rows for word in row):
        by_length[len(word[0])].append([word])
    full = []
    for own, same in sorted(by_length.items()):
        size = round(len(batches[0]) * length / own)
        full += [(same[at : at + size], own) for at in range(0, len(same) - size + 1, size)]
    # Evenly spaced, so that short and long words have their share.
    return [batch_of(*full[(2 * at + 1) * len(full) // (2 * ROUND)]) for at in range(ROUND)]


@torch.no_grad()
def loss_gap(job: dict) -> float:
    """How far our models, on packed rows, are from the stock model with one word to a row."""
    # With BERT's own small weights, any model would give nearly the same loss.
    stock = BertForMaskedLM(BertConfig(**{**job["config"], "initializer_range": 0.1})).eval()
    for weight in stock.parameters():
        weight += 0.05 * torch.randn_like(weight)
    rows = job["batches"][0][:4]
    ids, labels = zip(*(word for row in rows for word in row))
    present = padded([[1] * len(word) for word in ids], 0)
    loss = stock(padded(ids, 0), attention_mask=present, labels=padded(labels, IGNORED)).loss
    inputs = batch_of(rows, job["rowLength"], slots=128).inputs
    models = [model(stock, sdpa).eval() for model in MODELS.values() for sdpa in (False, True)]
    return max(float(abs(model(*inputs) - loss)) for model in models)


def product_limit(side: int = 2048) -> float:
    """As bench/limit.ts. It shows whether this build of PyTorch suits the processor."""
    matrix, seconds = torch.ones(side, side), []
    for _ in range(4):
        started = time.perf_counter()
        matrix @ matrix
        seconds.append(time.perf_counter() - started)
    return 2 * side**3 / min(seconds)


class Trainer:
    def __init__(self, variant: dict, start: BertForMaskedLM, batches: list[Batch], rate: float):
        model = MODELS[variant["model"]](start, variant["attention"] == "sdpa").train()
        self.weights = list(model.parameters())
        self.optimizer = torch.optim.AdamW(self.weights, lr=rate, fused=True)
        self.is_narrow = variant["precision"] == "bfloat16"
        self.batches = batches
        self.model = model
        if variant["mode"] == "compiled":
            self.model = torch.compile(model, fullgraph=True, dynamic=False)

    def step(self, batch: Batch) -> float:
        """Gives its seconds."""
        started = time.perf_counter()
        with torch.autocast("cpu", torch.bfloat16, enabled=self.is_narrow):
            loss = self.model(*batch.inputs)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        if not loss.isfinite():
            raise ArithmeticError(f"The loss became {float(loss)}.")
        return time.perf_counter() - started

    def probe(self) -> float:
        """The speed of one step, after another of its shape."""
        batch = self.batches[ROUND // 2]
        return batch.tokens / min(self.step(batch), self.step(batch))

    def speed(self, least_seconds: float) -> float:
        """Tokens a second, over whole rounds."""
        tokens, seconds = 0, 0.0
        while not tokens or seconds < least_seconds:
            tokens += sum(batch.tokens for batch in self.batches)
            seconds += sum(self.step(batch) for batch in self.batches)
        return tokens / seconds


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr

    def reply(**answer) -> None:
        print(json.dumps(answer), file=replies, flush=True)

    job = json.loads(sys.stdin.readline())
    torch.set_flush_denormal(True)
    torch.set_num_threads(job["threads"])
    torch.manual_seed(1)
    gap = loss_gap(job)
    if not gap < LARGEST_LOSS_GAP:
        sys.exit(f"The peer's models miss the loss of BertForMaskedLM by {gap}.")
    start = BertForMaskedLM(BertConfig(**job["config"]))
    batches = {way.__name__: way(job["batches"], job["rowLength"]) for way in (packed, bucketed)}
    name = f"PyTorch {torch.__version__}, transformers {transformers.__version__}"
    reply(name=name, lossGap=gap, limitGigaflops=round(product_limit() / 1e9))

    trainers: dict[str, Trainer] = {}

    def turn(variant: dict, seconds: float, floor: float) -> float:
        key = json.dumps(variant, sort_keys=True)
        if key not in trainers:
            trainer = Trainer(variant, start, batches[variant["batches"]], job["learningRate"])
            if (speed := trainer.probe()) < floor:
                return speed
            trainer.speed(0)
            trainers[key] = trainer
        return trainers[key].speed(seconds)

    for line in sys.stdin:
        try:
            reply(tokensPerSecond=round(turn(**json.loads(line))))
        except Exception as error:
            reason = str(error).strip().partition("\n")[0]
            reply(tokensPerSecond=0, failure=f"{type(error).__name__}: {reason}")


main()
