import type { GraphNode } from "./trace";

// GraphDef's version in TensorFlow 2.9, the oldest that tfjs-node 4.22 comes with.
const GRAPH_VERSION = 1087;

function nodeText({ name, op, inputs, attributes }: GraphNode): string {
  const fields = [
    ...inputs.map((input) => `input:"${input}"`),
    ...Object.entries(attributes).map(([key, value]) => `attr{key:"${key}" value{${value}}}`),
  ];
  return `node{name:"${name}" op:"${op}" ${fields.join(" ")}}`;
}

/** A saved_model.pbtxt with one graph, tagged "serve". */
export function savedModelText(nodes: GraphNode[]): string {
  const graph = `${nodes.map(nodeText).join("\n")} versions{producer:${GRAPH_VERSION}}`;
  return `meta_graphs{meta_info_def{tags:"serve"} graph_def{${graph}}}`;
}
