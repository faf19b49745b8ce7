// A brief trial of each way to run PyTorch, to find those worth timing in full.
import type { Peer, Turn, Variant } from "./peer";

export interface Trial extends Turn {
  variant: Variant;
}

const MODELS = ["minimal", "Hugging Face"] as const;
/** The models to compile, which takes about a minute for each size and precision. */
export const COMPILE = { minimal: ["minimal"], all: MODELS, none: [] } as const;
const PRECISIONS = ["float32", "bfloat16"] as const;
/** The share of the best speed so far below which a variant is dropped after two steps. */
const HOPELESS = 1 / 3;

export const nameOf = ({ model, mode, precision, attention, batches }: Variant): string =>
  [model, mode, precision, attention, batches].join(", ");

/** The fastest first, of those that ran and have these traits. */
export function ranked(trials: Trial[], traits: Partial<Variant> = {}): Trial[] {
  const wanted = Object.entries(traits) as [keyof Variant, string][];
  return trials
    .filter(({ variant, failure }) => !failure && wanted.every(([key, is]) => variant[key] === is))
    .sort((a, b) => b.tokensPerSecond - a.tokensPerSecond);
}

export async function tryVariants(
  peer: Pick<Peer, "turn">,
  { seconds, compile }: { seconds: number; compile: keyof typeof COMPILE },
): Promise<Trial[]> {
  const trials: Trial[] = [];
  const floor = (): number => HOPELESS * (ranked(trials)[0]?.tokensPerSecond ?? 0);

  async function attempt(variant: Variant): Promise<Turn> {
    const turn = await peer.turn(variant, seconds, floor());
    console.error(`${nameOf(variant)}: ${turn.failure ?? turn.tokensPerSecond}`);
    trials.push({ variant, ...turn });
    return turn;
  }

  const eager = MODELS.flatMap((model) =>
    (["bucketed", "packed"] as const).flatMap((batches) =>
      (["plain", "sdpa"] as const).map((attention) => ({ model, batches, attention })),
    ),
  );
  for (const precision of PRECISIONS) {
    for (const traits of eager) {
      const { tokensPerSecond } = await attempt({ ...traits, mode: "eager", precision });
      // Where the processor has no bfloat16, PyTorch emulates it, and no variant can win.
      const [best] = ranked(trials, { precision });
      if (Math.max(tokensPerSecond, best?.tokensPerSecond ?? 0) < floor()) break;
    }
  }
  for (const precision of PRECISIONS) {
    for (const model of COMPILE[compile]) {
      // Only packed batches are all of one shape, and so need one graph.
      const [best] = ranked(trials, { model, precision, batches: "packed" });
      if (best) await attempt({ ...best.variant, mode: "compiled" });
    }
  }
  return trials;
}

/** The two fastest, since a brief trial may misjudge them, and the fastest in float32. */
export function finalists(trials: Trial[]): Variant[] {
  const chosen = [
    ...ranked(trials).slice(0, 2),
    ...ranked(trials, { precision: "float32" }).slice(0, 1),
  ];
  return [...new Set(chosen)].map(({ variant }) => variant);
}
