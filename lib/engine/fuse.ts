// TensorFlow makes a pass over memory for each element-wise operation, and GELU, layer norm or AdamW
// is a dozen of them. Here each chain in a graph, the library's or a user's, becomes one operation.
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
      const joined =
        !!isRowByRow && made.rows === operation?.rows && operation.operands[at].stride > 0;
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

/** Much of it could start at once, but is better left to the chain that reads it. */
function postpone(steps: Step[]): void {
  for (const step of steps.filter(isFlat).reverse()) {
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
    chain.push(start);
  }
  return [...new Set(chains.values())];
}

/** Ten numbers an instruction: its code, then the place, width and stride of its result and operands. */
function programOf(operations: RowOperation[], tensors: Value[]): number[] {
  const places = [...tensors] as (Value | undefined)[];
  return operations.flatMap(({ code, result, operands }, at) => {
    if (!places.includes(result.value)) {
      const isRead = (value?: Value): boolean =>
        operations.slice(at).some((later) => later.operands.some((one) => one.value === value));
      let place = tensors.length;
      while (isRead(places[place])) place++;
      places[place] = result.value;
    }
    const describe = ({ value, width, stride }: Operand): number[] => [
      places.indexOf(value),
      width,
      stride,
    ];
    return [CODES.indexOf(code), ...[result, operands[0], operands.at(-1)!].flatMap(describe)];
  });
}

/** For each output, an input that it may overwrite if no other node needs that, or -1. */
function sparesOf(operations: RowOperation[], inputs: Value[], outputs: Value[]): number[] {
  const taken = new Set<Value>();
  return outputs.map((output) => {
    const at = operations.findIndex(({ result }) => result.value === output);
    const later = operations.slice(at + 1).flatMap(({ operands }) => operands);
    const spare = inputs.findIndex(
      (input) =>
        operations[at].result.stride > 0 &&
        input.dtype === output.dtype &&
        sizeOf(input) === sizeOf(output) &&
        !taken.has(input) &&
        !later.some(({ value }) => value === input) &&
        !operations.some(({ operands }) =>
          operands.some(({ value, stride }) => value === input && stride === 0),
        ),
    );
    taken.add(inputs[spare]);
    return spare;
  });
}

function replaceChain(graph: Graph, chain: Step[], results: Set<Value>, threads: number): void {
  const operations = chain.map(({ operation }) => operation!);
  const made = chain.map(({ node }) => node.outputs[0]);
  const read = new Set(operations.flatMap(({ operands }) => operands.map(({ value }) => value)));
  const inputs = [...read].filter((value) => !made.includes(value));
  const outputs = made.filter(
    (value, at) =>
      results.has(value) || chain[at].readers.some(({ step }) => !chain.includes(step)),
  );
  const attributes = {
    Tin: `list{type:[${inputs.map(({ dtype }) => dtype)}]}`,
    Tout: `list{type:[${outputs.map(({ dtype }) => dtype)}]}`,
    rows: `i:${operations[0].rows}`,
    // The optimiser has the cores to itself.
    threads: `i:${chain.every(isFlat) ? ownCores() : threads}`,
    ranks: `list{i:[${outputs.map(({ shape }) => shape.length)}]}`,
    dimensions: `list{i:[${outputs.flatMap(({ shape }) => shape)}]}`,
    spares: `list{i:[${sparesOf(operations, inputs, outputs)}]}`,
    program: `list{i:[${programOf(operations, [...inputs, ...outputs])}]}`,
  };
  // Their readers hold the old values, so those are changed in place.
  graph
    .add("FusedRows", inputs, attributes, outputs)
    .forEach((fused, at) => Object.assign(outputs[at], fused));
}

/** Rewrites what `results` depend on. It needs the addon, and may change the rounding. */
export function fuse(graph: Graph, results: Value[], threads: number): void {
  const steps = [...linkSteps(graph.neededFor(results)).values()];
  const fetched = new Set(results.map(unshaped));
  postpone(steps);
  for (const chain of chainsOf(steps)) replaceChain(graph, chain, fetched, threads);
}
