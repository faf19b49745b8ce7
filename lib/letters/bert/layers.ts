// Building blocks with hand-written gradients, which take far fewer operations than tfjs derives.
import * as tf from "@tensorflow/tfjs";

export const LAYER_NORM_EPSILON = 1e-12;

type WithGradient = (
  inputs: tf.Tensor[],
  save: (tensors: tf.Tensor[]) => void,
) => { value: tf.Tensor; gradFunc: (dy: tf.Tensor, saved: tf.Tensor[]) => tf.Tensor[] };

/** tf.customGrad, which passes `save` as a last argument that its types cannot describe. */
function withGradient(inputs: tf.Tensor[], forward: WithGradient): tf.Tensor {
  return tf.customGrad((...all) => forward(inputs, all.at(-1) as tf.GradSaveFunc))(...inputs);
}

/** x Wᵀ + b, for x [tokens, in], W [out, in] and b [out]. */
export function affine(x: tf.Tensor, weight: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  return withGradient([x, weight, bias], ([x, weight, bias], save) => {
    save([x, weight]);
    return {
      value: tf.matMul(x, weight, false, true).add(bias),
      gradFunc: (dy, [x, weight]) => [tf.matMul(dy, weight), tf.matMul(dy, x, true), dy.sum(0)],
    };
  });
}

/** The exact GELU, x Φ(x), as in BERT. */
export function gelu(x: tf.Tensor): tf.Tensor {
  return withGradient([x], ([x], save) => {
    const scaled = x.mul(Math.SQRT1_2);
    const cumulative = scaled.erf().mul(0.5).add(0.5);
    // The slope is found now, so that only one tensor waits in memory for the gradient.
    const bell = tf.sub(-0.5 * Math.log(Math.PI), scaled.square()).exp(); // √2 φ(x)
    save([scaled.mul(bell).add(cumulative)]);
    return { value: x.mul(cumulative), gradFunc: (dy, [slope]) => [slope.mul(dy)] };
  });
}

/** Standardises each row of x [tokens, width], then scales and shifts it. */
export function layerNorm(x: tf.Tensor, gain: tf.Tensor, bias: tf.Tensor): tf.Tensor {
  return withGradient([x, gain, bias], ([x, gain, bias], save) => {
    const centred = x.sub(x.mean(1, true));
    const scale = centred.square().mean(1, true).add(LAYER_NORM_EPSILON).rsqrt();
    const standard = centred.mul(scale);
    save([standard, scale, gain]);
    return {
      value: standard.mul(gain).add(bias),
      gradFunc: (dy, [standard, scale, gain]) => {
        const scaled = dy.mul(gain);
        const along = standard.mul(scaled.mul(standard).mean(1, true));
        const dx = scaled.sub(scaled.mean(1, true)).sub(along).mul(scale);
        return [dx, dy.mul(standard).sum(0), dy.sum(0)];
      },
    };
  });
}

/** Rows of a table. tf.gather's own gradient has no kernel on WebAssembly. */
export function lookUp(table: tf.Tensor, rows: tf.Tensor): tf.Tensor {
  return withGradient([table], ([table], save) => {
    save([rows]);
    return {
      value: tf.gather(table, rows),
      gradFunc: (dy, [rows]) => [tf.scatterND(rows.expandDims(1), dy, table.shape)],
    };
  });
}

/** x times a tensor that is not learned, so that no gradient is spent on that tensor. */
export function scaleBy(x: tf.Tensor, factors: () => tf.Tensor): tf.Tensor {
  return withGradient([x], ([x], save) => {
    const drawn = factors();
    save([drawn]);
    return { value: x.mul(drawn), gradFunc: (dy, [drawn]) => [dy.mul(drawn)] };
  });
}
