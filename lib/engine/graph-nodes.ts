// A TensorFlow graph, and its text form.

/** One output of a node. `dtype` is a number of TF_DataType. */
export interface Value {
  node: GraphNode;
  port: string;
  shape: number[];
  dtype: number;
}

export interface GraphNode {
  name: string;
  op: string;
  inputs: Value[];
  /** Each as the text of an AttrValue. */
  attributes: Record<string, string>;
  outputs: Value[];
  /** Those of a constant. */
  numbers?: ArrayLike<number>;
}

export type ValueType = Pick<Value, "shape" | "dtype">;

// GraphDef's version in TensorFlow 2.9, the oldest that tfjs-node 4.22 comes with.
const GRAPH_VERSION = 1087;
// By the numbers of TF_DataType.
const VALUE_FIELDS: Record<number, string> = { 1: "float_val", 3: "int_val", 10: "bool_val" };

export const shapeText = (shape: number[]): string =>
  shape.map((size) => `dim{size:${size}}`).join(" ");

export class Graph {
  readonly nodes: GraphNode[] = [];

  add(
    op: string,
    inputs: Value[],
    attributes: GraphNode["attributes"],
    types: ValueType[],
  ): Value[] {
    const node: GraphNode = { name: `n${this.nodes.length}`, op, inputs, attributes, outputs: [] };
    node.outputs = types.map(({ shape, dtype }, at) => ({
      node,
      port: `${node.name}:${at}`,
      shape,
      dtype,
    }));
    this.nodes.push(node);
    return node.outputs;
  }

  addConstant({ shape, dtype }: ValueType, numbers: ArrayLike<number>): Value {
    const content = `${VALUE_FIELDS[dtype]}:[${Array.from(numbers)}]`;
    const value = `tensor{dtype:${dtype} tensor_shape{${shapeText(shape)}} ${content}}`;
    const [constant] = this.add("Const", [], { dtype: `type:${dtype}`, value }, [{ shape, dtype }]);
    constant.node.numbers = numbers;
    return constant;
  }

  /** The nodes that `results` depend on, in the order of their adding. */
  neededFor(results: Value[]): GraphNode[] {
    const needed = new Set(results.map(({ node }) => node));
    for (const { inputs } of needed) for (const { node } of inputs) needed.add(node);
    return this.nodes.filter((node) => needed.has(node));
  }

  /** A saved_model.pbtxt, tagged "serve", with what `values` depend on. */
  savedModel(values: Value[]): string {
    const nodes = this.neededFor(values).map(({ name, op, inputs, attributes }) => {
      const fields = [
        ...inputs.map(({ port }) => `input:"${port}"`),
        ...Object.entries(attributes).map(([key, value]) => `attr{key:"${key}" value{${value}}}`),
      ];
      return `node{name:"${name}" op:"${op}" ${fields.join(" ")}}`;
    });
    const graph = `graph_def{${nodes.join("\n")} versions{producer:${GRAPH_VERSION}}}`;
    return `meta_graphs{meta_info_def{tags:"serve"} ${graph}}`;
  }
}
