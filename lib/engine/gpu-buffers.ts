// tfjs keeps every buffer that a tensor has left, for the next tensor of exactly that size, and never
// destroys one. Sizes change with each model and each block of queries, so its pool would only grow.

/** The parts of tfjs's BufferManager that are used here. */
export interface BufferPool {
  freeBuffers: Map<string, GPUBuffer[]>;
  numFreeBuffers: number;
  numUsedBuffers: number;
  numBytesAllocated: number;
  acquireBuffer(size: number, ...rest: unknown[]): GPUBuffer;
  releaseBuffer(...all: unknown[]): void;
}

/**
 * Makes the pool empty itself when its last tensor goes. Gives a function to call after each piece of
 * work, which keeps only the sizes that this work asked for: steps that are alike still share buffers.
 */
export function limitPool(pool: BufferPool): () => void {
  const asked = new Set<number>();
  const [acquire, release] = [pool.acquireBuffer.bind(pool), pool.releaseBuffer.bind(pool)];

  function trim(): void {
    for (const buffers of pool.freeBuffers.values()) {
      if (buffers.length === 0 || asked.has(buffers[0].size)) continue;
      for (const buffer of buffers.splice(0)) {
        pool.numFreeBuffers--;
        pool.numBytesAllocated -= buffer.size;
        buffer.destroy();
      }
    }
    asked.clear();
  }

  pool.acquireBuffer = (size, ...rest) => {
    asked.add(size);
    return acquire(size, ...rest);
  };
  pool.releaseBuffer = (...all) => {
    release(...all);
    if (pool.numUsedBuffers > 0) return;
    asked.clear();
    trim();
  };
  return trim;
}
