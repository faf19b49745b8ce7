import * as tf from "@tensorflow/tfjs";

function swapLastAxes(x: tf.Tensor): tf.Tensor {
  const axes = [...x.shape.keys()];
  return x.transpose([...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
}

/** WebAssembly's product is over ten times slower when asked to transpose, so transpose first. */
export function transposeBeforeProducts(): void {
  const original = tf.getKernel(tf.BatchMatMul, "wasm");
  const kernelFunc: tf.KernelFunc = ({ inputs, attrs, backend }) =>
    tf.tidy(() => {
      const a = attrs?.transposeA ? swapLastAxes(inputs.a as tf.Tensor) : inputs.a;
      const b = attrs?.transposeB ? swapLastAxes(inputs.b as tf.Tensor) : inputs.b;
      const plain = { transposeA: false, transposeB: false };
      return original.kernelFunc({ inputs: { a, b }, attrs: plain, backend }) as tf.Tensor;
    });
  tf.unregisterKernel(tf.BatchMatMul, "wasm");
  tf.registerKernel({ ...original, kernelFunc });
}
