import assert from "node:assert/strict";
import { before, test } from "node:test";
import * as tf from "@tensorflow/tfjs";
import fc from "fast-check";
import { addon } from "../../../lib/engine/addon";
import { startEngine } from "../../../lib/engine/backend";
import { compile } from "../../../lib/engine/graph";
import { trace } from "../../../lib/engine/trace";
import { lookUp } from "../../../lib/letters/bert/layers";

before(startEngine);

type Tensors = Record<string, tf.Tensor>;
const normal = (shape: number[], seed: number) => tf.randomNormal(shape, 0, 1, "float32", seed);

// Each keeps its numbers near 1. The last four end a chain.
const STEPS: ((a: tf.Tensor, b: tf.Tensor) => tf.Tensor)[] = [
  (a, b) => a.add(b).mul(0.7),
  (a, b) => a.sub(b).mul(0.7),
  (a, b) => a.mul(b.erf()),
  (a, b) => a.div(b.square().add(1)),
  (a, b) => b.square().add(1).rsqrt().mul(a),
  (a) => a.square().add(1).sqrt(),
  (a) => a.erf().exp(),
  (a) => a.softmax(),
  (a, b) => a.sub(b.mean(-1, true)),
  (a, b) => b.sum(-1, true).div(b.shape.at(-1)!).sub(a),
  (a) => a.flatten().mul(0.5).reshape(a.shape),
  (a, b) => a.add(b.sum([0, 1]).div(b.size)),
  (a, b) => a.add(b.mean(1, true)),
  (a) => a.tanh(),
  (a, b) => a.sub(b.sum().div(b.size)),
];

function assertAsEager(body: (inputs: Tensors) => Tensors, inputs: Tensors, share = 2e-4) {
  const graph = compile(body);
  const given = Object.values(inputs).map((tensor) => tensor.dataSync().slice());
  const [fused, eager] = [graph.run(inputs), body(inputs)];
  graph.dispose();
  for (const [name, expected] of Object.entries(eager)) {
    assert.deepEqual(fused[name].shape, expected.shape);
    const gap = fused[name]
      .sub(expected)
      .abs()
      .max()
      .div(expected.abs().max().add(1))
      .dataSync()[0];
    assert.ok(gap < share, `${name} is off by ${gap}`);
  }
  assert.deepEqual(
    Object.values(inputs).map((tensor) => tensor.add(tf.zerosLike(tensor)).dataSync()),
    given,
  );
}

function operationsOf(body: (inputs: Tensors) => Tensors, inputs: Tensors): string[] {
  const names = [...trace(body, inputs).savedModel.matchAll(/op:"(\w+)"/g)].map(([, name]) => name);
  return names.filter((name) => !["Const", "Placeholder", "Reshape"].includes(name));
}

test("random programs and their gradients give the same fused as eager", (t) => {
  if (!addon()) return t.skip("no addon");
  const size = (max: number) => fc.integer({ min: 1, max });
  const program = fc.array(fc.tuple(fc.nat(STEPS.length - 1), fc.nat(), fc.nat()), {
    minLength: 2,
    maxLength: 9,
  });
  const check = (shape: number[], steps: number[][]) => {
    const run = (x: tf.Tensor, bias: tf.Tensor) => {
      const made = [x, x.add(bias)];
      for (const [step, a, b] of steps)
        made.push(STEPS[step](made[a % made.length], made[b % made.length]));
      return made.slice(-3);
    };
    const body = ({ x, bias }: Tensors) => {
      const loss = (x: tf.Tensor, bias: tf.Tensor) => tf.addN(run(x, bias)).mul(x.add(bias)).sum();
      const [byX, byBias] = tf.grads(loss)([x, bias]);
      const [early, , last] = run(x, bias);
      return { early, last, byX, byBias };
    };
    tf.tidy(() => assertAsEager(body, { x: normal(shape, 1), bias: normal(shape.slice(-1), 2) }));
  };
  fc.assert(fc.property(fc.tuple(size(5), size(300), size(70)), program, check), {
    seed: 1,
    numRuns: 40,
  });
});

test("exp, erf and softmax hold far from 0, and NaN stays NaN", (t) => {
  if (!addon()) return t.skip("no addon");
  const values = [-Infinity, -1e9, -80, -5, -1e-6, 0, 0.12, 0.13, 80, 88.7, 1e9, NaN];
  const x = tf.tensor2d(values, [6, 2]);
  const body = ({ x }: Tensors) => ({ exp: x.exp(), erf: x.erf(), softmax: x.softmax() });
  const graph = compile(body);
  const fused: Tensors = graph.run({ x });
  for (const [name, tensor] of Object.entries(body({ x }))) {
    const found = fused[name].dataSync();
    tensor.dataSync().forEach((expected, at) => {
      const isClose = Math.abs(found[at] - expected) < 3e-6 * Math.abs(expected);
      assert.ok(isClose || Object.is(found[at], expected), `${name}(${values[at]}) = ${found[at]}`);
    });
  }
  graph.dispose();
});

test("a layer norm that is written out becomes one operation", (t) => {
  if (!addon()) return t.skip("no addon");
  const body = ({ x, gain }: Tensors) => {
    const centred = x.sub(x.mean(-1, true));
    return { y: centred.mul(centred.square().mean(-1, true).add(1e-5).rsqrt()).mul(gain) };
  };
  const inputs = { x: normal([9, 4], 1), gain: normal([4], 2) };
  assert.deepEqual(operationsOf(body, inputs), ["FusedRows"]);
});

test("products of any size, turned or not, and of stacks, give the same fused as eager", (t) => {
  if (!addon()) return t.skip("no addon");
  const size = fc.oneof(fc.integer({ min: 1, max: 70 }), fc.constantFrom(8, 16, 32, 64));
  const rows = fc.oneof(size, fc.integer({ min: 500, max: 1500 }));
  const stack = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 2 });
  const check = (sizes: number[], stack: number[], aTurned: boolean, bTurned: boolean) => {
    const [rows, depth, columns] = sizes;
    const body = ({ a, b }: Tensors) => {
      const product = (a: tf.Tensor, b: tf.Tensor) => tf.matMul(a.mul(2), b, aTurned, bTurned);
      const [byA, byB] = tf.grads((a, b) => product(a, b).square())([a, b]);
      return { product: product(a, b), byA, byB };
    };
    tf.tidy(() => {
      const a = normal([...stack, ...(aTurned ? [depth, rows] : [rows, depth])], 1);
      const b = normal([...stack, ...(bTurned ? [columns, depth] : [depth, columns])], 2);
      assertAsEager(body, { a, b }, 1e-5);
    });
  };
  fc.assert(fc.property(fc.tuple(rows, size, size), stack, fc.boolean(), fc.boolean(), check), {
    seed: 1,
    numRuns: 60,
  });
});

/** Embeddings, a dense layer and attention, on weights that are cut from one vector. */
function smallModel([rows, length, heads, headWidth]: number[]) {
  const width = heads * headWidth;
  const weightsOf = (flat: tf.Tensor) => [
    flat.slice(3, 7 * width).reshape([7, width]),
    flat.slice(3 + 7 * width, width * width).reshape([width, width]),
  ];
  const attend = (ids: tf.Tensor, table: tf.Tensor, weight: tf.Tensor) => {
    const [query, key] = [lookUp(table, ids).matMul(weight), lookUp(table, ids)].map((x) =>
      x.reshape([rows, length, heads, headWidth]).transpose([0, 2, 1, 3]),
    );
    const attended = query.matMul(key, false, true).div(width).softmax().matMul(key);
    return attended.transpose([0, 2, 1, 3]).reshape([-1, width]).square();
  };
  const body = ({ ids, flat }: Tensors) => {
    const loss = (table: tf.Tensor, weight: tf.Tensor) => attend(ids, table, weight);
    const [byTable, byWeight] = tf.grads(loss)(weightsOf(flat));
    return { byTable, byWeight };
  };
  const ids = tf.randomUniform([rows * length], 0, 7, "int32", 1);
  return { body, inputs: { ids, flat: normal([3 + (7 + width) * width], 2) } };
}

test("a small model's gradient is fused throughout, and is the same as eager", (t) => {
  if (!addon()) return t.skip("no addon");
  // prettier-ignore
  for (const sizes of [[1, 5, 1, 3], [3, 7, 3, 5], [41, 16, 2, 24], [19, 32, 2, 32]]) {
    const { body, inputs } = smallModel(sizes);
    assertAsEager(body, inputs);
  }
  const { body, inputs } = smallModel([4, 16, 2, 8]);
  assert.equal(operationsOf(body, inputs).filter((name) => name !== "FusedRows").length, 0);
});

test("the number of threads changes no bit", (t) => {
  if (!addon()) return t.skip("no addon");
  const { body, inputs } = smallModel([70, 16, 2, 24]);
  const before = process.env.TF_NUM_INTRAOP_THREADS;
  t.after(() => void (process.env.TF_NUM_INTRAOP_THREADS = before ?? ""));
  const [one, three] = ["1", "3"].map((threads) => {
    process.env.TF_NUM_INTRAOP_THREADS = threads;
    const graph = compile(body);
    const results = Object.values(graph.run(inputs)).map((tensor) => tensor.dataSync());
    graph.dispose();
    return results;
  });
  assert.deepEqual(one, three);
});

test("an index out of range is an error", (t) => {
  if (!addon()) return t.skip("no addon");
  const table = normal([3, 4], 1);
  const gathered = compile(({ table, ids }: Tensors) => ({ rows: table.gather(ids) }));
  const scattered = compile(({ table, ids }: Tensors) => ({
    rows: tf.scatterND(ids.expandDims(1), table, [3, 4]),
  }));
  for (const graph of [gathered, scattered]) {
    const run = (last: number) => graph.run({ table, ids: tf.tensor1d([0, 1, last], "int32") });
    assert.deepEqual(run(2).rows.dataSync(), table.dataSync());
    for (const last of [3, -1]) assert.throws(() => run(last), /out of range/);
    graph.dispose();
  }
});
