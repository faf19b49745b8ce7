// TensorFlow makes a call and a pass over memory for each operation, and a small model's layer is a
// hundred of them. Here each chain of operations on rows, the library's or a user's, becomes one.
import { ownCores } from "../core/processes";
import type { Graph, GraphNode, Value } from "./graph-nodes";
import {
  asRowOperation,
  CODES,
  isView,
  sizeOf,
  unshaped,
  type Operand,
  type RowOperation,
} from "./row-operations";

interface Step {
  node: GraphNode;
  operation?: RowOperation;
  /** The steps that it reads. It is `joined` to one if it can take each row as soon as that is made. */
  sources: { step: Step; joined: boolean }[];
  readers: { step: Step; joined: boolean }[];
  /** Rises along every edge that is not joined, so no chain of one stage can wait for itself. */
  stage: number;
}

function linkSteps(nodes: GraphNode[]): Map<GraphNode, Step> {
  const steps = new Map<GraphNode, Step>();
  for (const node of nodes.filter((one) => !isView(one))) {
    const operation = asRowOperation(node);
    const step: Step = { node, operation, sources: [], readers: [], stage: 0 };
    node.inputs.forEach((input, at) => {
      const source = steps.get(unshaped(input).node)!;
      const made = source.operation;
      const isRowByRow = made && made.result.stride > 0 && made.code !== "Narrow";
      const joined = !!isRowByRow && !!operation && operation.operands[at].stride > 0;
      step.sources.push({ step: source, joined });
      source.readers.push({ step, joined });
      step.stage = Math.max(step.stage, source.stage + (joined ? 0 : 1));
    });
    steps.set(node, step);
  }
  return steps;
}

/** The optimiser's work, unlike the model's, is on flat vectors. */
const isFlat = ({ node }: Step): boolean => node.outputs[0].shape.length < 2;

/** Much of that could start at once, as could a dropout mask, but is better left to the chain that reads it. */
function postpone(steps: Step[]): void {
  const canWait = (step: Step): boolean =>
    isFlat(step) || !step.sources.some(({ joined }) => joined);
  for (const step of steps.filter(canWait).reverse()) {
    if (step.readers.length > 0 && step.readers.every(({ joined }) => joined))
      step.stage = Math.min(...step.readers.map((reader) => reader.step.stage));
  }
}

function chainsOf(steps: Step[]): Step[][] {
  const fusible = steps.filter(({ operation }) => operation);
  const chains = new Map<Step, Step[]>();
  for (const start of fusible) {
    const members = chains.has(start) ? [] : [start];
    const chain: Step[] = chains.get(start) ?? [];
    chains.set(start, chain);
    for (const { sources, readers } of members) {
      for (const { step, joined } of [...sources, ...readers]) {
        if (!joined || step.stage !== start.stage || chains.has(step)) continue;
        chains.set(step, chain);
        members.push(step);
      }
    }
    // Straight after its last source, whose rows are then still in cache.
    const last = Math.max(...start.sources.map(({ step }) => chain.indexOf(step)));
    chain.splice(last < 0 ? chain.length : last + 1, 0, start);
  }
  return [...new Set(chains.values())];
}

/** For each value, the first operation that may write over it. */
function releasesOf(operations: RowOperation[]): Map<Value, number> {
  const releases = new Map<Value, number>();
  operations.forEach(({ code, result, operands }, at) => {
    for (const { value, stride } of operands) {
      const isInPlace = CODES.indexOf(code) <= CODES.indexOf("Softmax") && stride === result.stride;
      const release = stride === 0 ? Infinity : isInPlace ? at : at + 1;
      releases.set(value, Math.max(release, releases.get(value) ?? 0));
    }
  });
  return releases;
}

/** The numbers of each Instruction of cpp/row-instructions.h. */
function programOf(operations: RowOperation[], tensors: Value[], groups: number): number[] {
  const releases = releasesOf(operations);
  const places = [...tensors];
  return operations.flatMap(({ code, rows, result, operands, details = [] }, at) => {
    const describe = ({ value, offset, width, stride }: Operand): number[] => [
      places.indexOf(value),
      offset,
      width,
      stride,
    ];
    const read = [operands[0], operands.at(-1)!].flatMap(describe);
    if (!places.includes(result.value)) {
      const isFree = (value: Value): boolean =>
        places.indexOf(value) >= tensors.length && releases.get(value)! <= at;
      // The one that was read last is the likeliest to be in cache.
      const [free] = places.filter(isFree).sort((a, b) => releases.get(b)! - releases.get(a)!);
      places[free ? places.indexOf(free) : places.length] = result.value;
    }
    const more = [0, 1, 2].map((index) => details[index] ?? 0);
    return [CODES.indexOf(code), rows / groups, ...describe(result), ...read, ...more];
  });
}

/** For each output, an input that it may overwrite if no other node needs that, or -1. */
function sparesOf(operations: RowOperation[], inputs: Value[], outputs: Value[]): number[] {
  const releases = releasesOf(operations);
  return outputs.map((output) => {
    const at = operations.findIndex(({ result }) => result.value === output);
    const spare = inputs.findIndex(
      (input) =>
        operations[at].result.stride > 0 &&
        input.node.op !== "Placeholder" &&
        input.dtype === output.dtype &&
        sizeOf(input) === sizeOf(output) &&
        releases.get(input)! <= at,
    );
    releases.delete(inputs[spare]);
    return spare;
  });
}

const commonDivisor = (a: number, b: number): number => (b ? commonDivisor(b, a % b) : a);

interface Manner {
  threads: number;
  /** Whether products take their factors in bfloat16. See cpp/bfloat16-pairs.h. */
  bfloat16: boolean;
}

function replaceChain(graph: Graph, chain: Step[], results: Set<Value>, manner: Manner): void {
  const operations = chain.map(({ operation }) => operation!);
  const made = chain.map(({ node }) => node.outputs[0]);
  const read = new Set(operations.flatMap(({ operands }) => operands.map(({ value }) => value)));
  const inputs = [...read].filter((value) => !made.includes(value));
  const outputs = made.filter(
    (value, at) =>
      results.has(value) || chain[at].readers.some(({ step }) => !chain.includes(step)),
  );
  // No operation reads across these. With attention in the chain, each is a row of the batch.
  const groups = operations.map(({ rows }) => rows).reduce(commonDivisor);
  const attributes = {
    Tin: `list{type:[${inputs.map(({ dtype }) => dtype)}]}`,
    Tout: `list{type:[${outputs.map(({ dtype }) => dtype)}]}`,
    groups: `i:${groups}`,
    // The optimiser has the cores to itself.
    threads: `i:${chain.every(isFlat) ? ownCores() : manner.threads}`,
    in_bfloat16: `i:${Number(manner.bfloat16)}`,
    ranks: `list{i:[${outputs.map(({ shape }) => shape.length)}]}`,
    dimensions: `list{i:[${outputs.flatMap(({ shape }) => shape)}]}`,
    spares: `list{i:[${sparesOf(operations, inputs, outputs)}]}`,
    program: `list{i:[${programOf(operations, [...inputs, ...outputs], groups)}]}`,
  };
  // Their readers hold the old values, so those are changed in place.
  graph
    .add("FusedRows", inputs, attributes, outputs)
    .forEach((fused, at) => Object.assign(outputs[at], fused));
}

/** Rewrites what `results` depend on. It needs the addon, and may change the rounding. */
export function fuse(graph: Graph, results: Value[], manner: Manner): void {
  const steps = [...linkSteps(graph.neededFor(results)).values()];
  const fetched = new Set(results.map(unshaped));
  postpone(steps);
  for (const chain of chainsOf(steps)) replaceChain(graph, chain, fetched, manner);
}
