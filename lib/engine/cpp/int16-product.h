// A matrix product in 16-bit integers, of which AVX2 multiplies twice as many at once as floats.
// Each row of the left factor and column of the right is scaled to one length, so that by
// Cauchy–Schwarz no sum leaves 32 bits. The error is about 1e-5 of the product of their lengths,
// provided that their squares fit a float.
#pragma once
#include <immintrin.h>

#include <cmath>

#include "parallel.h"

#define AVX2 __attribute__((target("avx2")))

namespace int16 {

// `count` vectors of `depth` numbers: the rows of a matrix, or its columns.
struct Factor {
  const float* data;
  int count, depth;
  bool isByRows;

  int pairs() const { return (depth + 1) / 2; }
};

constexpr float LENGTH = 32000;
// A tile of the result fills the registers. Threads take blocks of vectors.
constexpr int TILE_ROWS = 6, TILE_COLUMNS = 16, BLOCK = 96;

// Two numbers, each rounded into 16 bits of a word.
INLINE int32_t pairOf(float first, float second) {
  return (bitCast<uint32_t>(first + ROUNDER) & 0xffff) | bitCast<uint32_t>(second + ROUNDER) << 16;
}

// Gives the scale for a vector, and sets what a 1 then stands for.
INLINE float scaleFor(float squares, float& unit) {
  unit = std::sqrt(squares) / LENGTH;
  return squares > 0 ? 1 / unit : 0;
}

// Both write `count` vectors from `first` on as words [count / PANEL, pairs, PANEL].
template <int PANEL>
AVX2 void packRows(const Factor& factor, int first, int count, int32_t* words, float* units) {
  const int depth = factor.depth, pairs = factor.pairs();
  for (int vector = 0; vector < count; vector++) {
    const float* row = factor.data + size_t(first + vector) * depth;
    float lanes[32] = {}, squares = 0;
    int at = 0;
    for (; at + 32 <= depth; at += 32)
      for (int lane = 0; lane < 32; lane++) lanes[lane] += row[at + lane] * row[at + lane];
    for (; at < depth; at++) squares += row[at] * row[at];
#pragma omp simd reduction(+ : squares)
    for (int lane = 0; lane < 32; lane++) squares += lanes[lane];
    const float scale = scaleFor(squares, units[vector]);
    int32_t* out = words + size_t(vector / PANEL) * PANEL * pairs + vector % PANEL;
    for (at = 0; at < depth / 2; at++) out[at * PANEL] = pairOf(row[2 * at] * scale, row[2 * at + 1] * scale);
    if (depth % 2) out[at * PANEL] = pairOf(row[depth - 1] * scale, 0);
  }
}

template <int PANEL>
AVX2 void packColumns(const Factor& factor, int first, int count, int32_t* words, float* units) {
  const int depth = factor.depth, pairs = factor.pairs();
  const auto rowAt = [&](int at) { return factor.data + size_t(at) * factor.count + first; };
  float scales[BLOCK] = {};
  for (int at = 0; at < depth; at++)
    for (int vector = 0; vector < count; vector++) scales[vector] += rowAt(at)[vector] * rowAt(at)[vector];
  for (int vector = 0; vector < count; vector++) scales[vector] = scaleFor(scales[vector], units[vector]);
  static const float zeros[BLOCK] = {};
  int32_t line[BLOCK] = {};
  for (int at = 0; at < pairs; at++) {
    const float *even = rowAt(2 * at), *odd = 2 * at + 1 < depth ? rowAt(2 * at + 1) : zeros;
    for (int vector = 0; vector < count; vector++)
      line[vector] = pairOf(even[vector] * scales[vector], odd[vector] * scales[vector]);
    for (int vector = 0; vector < count; vector += PANEL)
      std::memcpy(words + size_t(vector) * pairs + at * PANEL, line + vector, PANEL * sizeof *line);
  }
}

// `left` is in panels of 1 or of TILE_ROWS. Only the first `rows` and `columns` of the tile are kept.
template <int PANEL>
AVX2 void multiplyTile(const int32_t* left, const int32_t* right, int pairs, const float* leftUnits,
                       const float* rightUnits, float* out, size_t stride, int rows, int columns) {
  const size_t rowStep = PANEL == 1 ? pairs : 1;
  using Sums = uint32_t __attribute__((vector_size(32)));
  Sums sums[TILE_ROWS][2] = {};
#pragma GCC unroll 2
  for (int at = 0; at < pairs; at++, left += PANEL, right += TILE_COLUMNS) {
    const __m256i low = _mm256_loadu_si256((const __m256i*)right), high = _mm256_loadu_si256((const __m256i*)right + 1);
#pragma GCC unroll 6
    for (int row = 0; row < TILE_ROWS; row++) {
      const __m256i pair = _mm256_set1_epi32(left[row * rowStep]);
      sums[row][0] += Sums(_mm256_madd_epi16(pair, low));
      sums[row][1] += Sums(_mm256_madd_epi16(pair, high));
      // Left to itself, the compiler takes all the products first and runs out of registers.
      asm volatile("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
    }
  }
#pragma GCC unroll 6
  for (int row = 0; row < TILE_ROWS; row++) {
    if (row == rows) return;
    float edge[TILE_COLUMNS];
    float* to = columns >= TILE_COLUMNS ? out + row * stride : edge;
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++)
      _mm256_storeu_ps(to + 8 * half, _mm256_cvtepi32_ps(__m256i(sums[row][half])) * leftUnits[row] * _mm256_loadu_ps(rightUnits + 8 * half));
    if (to == edge) std::memcpy(out + row * stride, edge, columns * sizeof *edge);
  }
}

// Memory that a thread keeps from one product to the next.
struct Packed {
  struct alignas(64) Line { int32_t words[16]; };
  std::vector<Line> lines;
  std::vector<float> units;

  int32_t* reserve(int count, int pairs) {
    units.resize(std::max<size_t>(units.size(), count));
    lines.resize(std::max(lines.size(), size_t(count) * pairs / 16));
    return reinterpret_cast<int32_t*>(lines.data());
  }
};

// out [left.count, right.count].
inline void multiply(const Factor& left, const Factor& right, float* out, int threads) {
  // The multiplications that repay the start of a thread.
  constexpr int64_t THREAD_WORK = 1 << 22;
  threads = std::clamp<int64_t>(int64_t(left.count) * right.count * left.depth / THREAD_WORK, 1, threads);
  const int pairs = left.pairs();
  const auto inBlocks = [&](const Factor& factor, const auto& work) {
    inParallel(roundUp(factor.count, BLOCK) / BLOCK, threads,
               [&](int block) { work(block * BLOCK, std::min(BLOCK, factor.count - block * BLOCK)); });
  };
  thread_local Packed packedRight;
  int32_t* const rightWords = packedRight.reserve(roundUp(right.count, BLOCK), pairs);
  float* const rightUnits = packedRight.units.data();
  inBlocks(right, [&](int first, int count) {
    const auto pack = right.isByRows ? packRows<TILE_COLUMNS> : packColumns<TILE_COLUMNS>;
    pack(right, first, count, rightWords + size_t(first) * pairs, rightUnits + first);
  });
  inBlocks(left, [&](int first, int count) {
    // Only a thread that passes this line frees its copy.
    thread_local Packed packedLeft;
    int32_t* const words = packedLeft.reserve(BLOCK, pairs);
    float* const units = packedLeft.units.data();
    (left.isByRows ? packRows<1> : packColumns<TILE_ROWS>)(left, first, count, words, units);
    const auto tile = left.isByRows ? multiplyTile<1> : multiplyTile<TILE_ROWS>;
    for (int column = 0; column < right.count; column += TILE_COLUMNS)
      for (int row = 0; row < count; row += TILE_ROWS)
        tile(words + size_t(row) * pairs, rightWords + size_t(column) * pairs, pairs, units + row, rightUnits + column,
             out + size_t(first + row) * right.count + column, right.count, count - row, right.count - column);
  });
}

}  // namespace int16
