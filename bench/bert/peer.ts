// PyTorch in a process that stays, so that what it has compiled serves every turn.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { InputError } from "../../lib/core/errors";
import { currentHost } from "../../lib/core/host";
import { homePath } from "../../lib/core/paths";
import { ownCores } from "../../lib/core/processes";
import type { Batch } from "../../lib/letters/bert/batches";
import { huggingFaceConfig } from "../../lib/letters/bert/hugging-face";
import type { TrainingPlan } from "../../lib/letters/bert/training-plan";
import { peerPython, peerVariables } from "../peer";

export interface Variant {
  model: "minimal" | "Hugging Face";
  mode: "eager" | "compiled";
  precision: "float32" | "bfloat16";
  attention: "plain" | "sdpa";
  batches: "packed" | "bucketed";
}

/** One that failed has the speed 0. */
export interface Turn {
  tokensPerSecond: number;
  failure?: string;
}

export interface Peer {
  /** `lossGap` is between its models and Hugging Face's stock one, on the same weights. */
  about: { name: string; lossGap: number; limitGigaflops: number };
  /** A variant's first turn warms it up, unless two steps are slower than `floor` tokens a second. */
  turn(variant: Variant, seconds: number, floor?: number): Promise<Turn>;
  close(): void;
}

type Word = [ids: number[], labels: number[]];

const IGNORED_LABEL = -100;
const SCRIPT = join(__dirname, "peer.py");
/** glibc would hand large tensors back to the system, and PyTorch would pay for them at each step. */
const KEEP_MEMORY = { MALLOC_MMAP_THRESHOLD_: `${2 ** 25}`, MALLOC_TRIM_THRESHOLD_: `${2 ** 31}` };

function wordsByRow(batch: Batch): Word[][] {
  const labels = batch.ids.map(() => IGNORED_LABEL);
  batch.shares.forEach((share, slot) => {
    if (share > 0) labels[batch.targets[slot]] = batch.labels[slot];
  });
  const rows = Array.from({ length: batch.rows }, (): Word[] => []);
  for (const { word, at } of batch.placed) {
    const cut = (values: Int32Array): number[] => [...values.slice(at - 1, at + word.length + 1)];
    rows[Math.floor(at / batch.rowLength)].push([cut(batch.ids), cut(labels)]);
  }
  return rows;
}

export async function startPeer(plan: TrainingPlan, batches: Batch[]): Promise<Peer> {
  const threads = ownCores();
  const child = spawn(await peerPython(), [SCRIPT], {
    env: { TORCHINDUCTOR_CACHE_DIR: homePath("peer-compiled"), ...KEEP_MEMORY, ...peerVariables() },
    stdio: ["pipe", "pipe", "inherit"],
    signal: currentHost().signal,
  });
  // However it ends, its output ends too, and `ask` says so.
  for (const source of [child, child.stdin]) source.on("error", () => {});
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function ask<Answer>(request: object): Promise<Answer> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await lines.next();
    if (done) throw new InputError(`${SCRIPT} ended without an answer.`);
    return JSON.parse(value) as Answer;
  }

  return {
    about: await ask({
      config: huggingFaceConfig(plan.config),
      learningRate: plan.learningRate,
      batches: batches.map(wordsByRow),
      rowLength: batches[0].rowLength,
      threads,
    }),
    turn: (variant, seconds, floor = 0) => ask({ variant, seconds, floor }),
    close: () => void child.stdin.end(),
  };
}
