// The product of two small matrices of floats, which lie in cache. LANES is the width of a vector.
#pragma once
#include "parallel.h"

// Floats at any address. Only in a typedef does clang let the alignment be lowered.
template <int LANES>
struct Vector {
  typedef float Type __attribute__((vector_size(4 * LANES), aligned(4)));
};

// Rows are too short to repay a call of memcpy.
template <int LANES>
INLINE void copyFloats(float* to, const float* from, int count) {
  using Lanes = typename Vector<LANES>::Type;
  int at = 0;
  for (; at + LANES <= count; at += LANES) *(Lanes*)(to + at) = *(const Lanes*)(from + at);
  if constexpr (LANES > 1) if (at < count) copyFloats<LANES / 2>(to + at, from + at, count - at);
}

namespace product {

// Number (row, column) lies at data[row * down + column * across]. One of the two steps is 1.
struct Matrix {
  const float* data;
  int down, across;
};

INLINE Matrix matrixOf(const float* data, int rows, int columns, bool isTransposed) {
  return isTransposed ? Matrix{data, 1, rows} : Matrix{data, columns, 1};
}

INLINE Matrix transposed(Matrix matrix) { return {matrix.data, matrix.across, matrix.down}; }

// The form in which factors are multiplied. bfloat16-pairs.h has the other.
template <int COUNT>
struct Singles {
  static constexpr int LANES = COUNT, PER_FLOAT = 1;
  using Lanes = typename Vector<LANES>::Type;
  INLINE static void addProduct(Lanes& sum, const float* left, const Lanes& right) { sum += *left * right; }
  INLINE static Matrix from(Matrix matrix, int, int, float*) { return matrix; }
};

// Memory that will soon be needed. A product leaves the bus idle, so it fetches that as it goes.
struct Upcoming {
  struct Range { const char *first, *end; };
  Range *next, *end;

  // Where to fetch `bytes` from.
  INLINE const char* take(int bytes, const void* otherwise) {
    if (next == end) return static_cast<const char*>(otherwise);
    const char* first = next->first;
    if ((next->first += bytes) >= next->end) next++;
    return first;
  }
};

// Enough for `pack` at any width of vector.
inline size_t packedSize(int depth, int columns) { return size_t(depth) * roundUp(columns, 32); }

INLINE void transposeFourByFour(const float* from, int fromStep, float* to, int toStep) {
  using Four = Vector<4>::Type;
  const auto line = [&](int at) __attribute__((always_inline)) { return from + at * fromStep; };
  const Four a = *(const Four*)line(0), b = *(const Four*)line(1), c = *(const Four*)line(2), d = *(const Four*)line(3);
  const Four e = {a[0], b[0], a[1], b[1]}, f = {c[0], d[0], c[1], d[1]};
  const Four g = {a[2], b[2], a[3], b[3]}, h = {c[2], d[2], c[3], d[3]};
  *(Four*)to = Four{e[0], e[1], f[0], f[1]};
  *(Four*)(to + toStep) = Four{e[2], e[3], f[2], f[3]};
  *(Four*)(to + 2 * toStep) = Four{g[0], g[1], h[0], h[1]};
  *(Four*)(to + 3 * toStep) = Four{g[2], g[3], h[2], h[3]};
}

// Writes the right factor as panels [depth, 2 * LANES], the last of which is padded with zeros.
template <typename Form>
INLINE void pack(Matrix right, int depth, int columns, float* out, float* room) {
  constexpr int LANES = Form::LANES, PANEL = 2 * LANES;
  right = transposed(Form::from(transposed(right), columns, depth, room));
  depth = (depth + Form::PER_FLOAT - 1) / Form::PER_FLOAT;
  for (int first = 0; first < columns; first += PANEL, out += depth * PANEL) {
    const float* from = right.data + first * right.across;
    const int count = std::min(PANEL, columns - first);
    int at = 0;
    if (count < PANEL) std::fill_n(out, depth * PANEL, 0);
    if (right.across == 1 && count == PANEL) {
      for (; at < depth; at++) copyFloats<LANES>(out + at * PANEL, from + at * right.down, PANEL);
    } else if (right.down == 1 && count % 4 == 0) {
      for (; at + 4 <= depth; at += 4)
        for (int column = 0; column < count; column += 4)
          transposeFourByFour(from + column * right.across + at, right.across, out + at * PANEL + column, PANEL);
    }
    for (; at < depth; at++)
      for (int column = 0; column < count; column++) out[at * PANEL + column] = from[at * right.down + column * right.across];
  }
}

// ROWS rows of the result, along one panel. Its sums fill the registers.
template <typename Form, int ROWS>
INLINE void tile(Matrix left, const float* panel, int depth, float* out, int stride, int columns, bool adds, Upcoming& upcoming) {
  constexpr int LANES = Form::LANES;
  using Lanes = typename Vector<LANES>::Type;
  Lanes sums[ROWS][2] = {};
#pragma GCC unroll 8
  for (int row = 0; row < ROWS; row++) __builtin_prefetch(out + row * stride, 1);
  const int64_t down = left.down, across = left.across;
  const auto addOne = [&]() __attribute__((always_inline)) {
    const Lanes low = *(const Lanes*)panel, high = *(const Lanes*)(panel + LANES);
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++)
      Form::addProduct(sums[row][0], left.data + row * down, low), Form::addProduct(sums[row][1], left.data + row * down, high);
    panel += 2 * LANES, left.data += across;
  };
  const char* line = upcoming.take(depth / 4 * 64, panel);
  for (; depth >= 4; depth -= 4, line += 64) __builtin_prefetch(line, 0, 2), addOne(), addOne(), addOne(), addOne();
  for (; depth > 0; depth--) addOne();
  float edge[ROWS][2 * LANES];
  const bool isWhole = columns >= 2 * LANES;
#pragma GCC unroll 8
  for (int row = 0; row < ROWS; row++) {
    Lanes* to = (Lanes*)(isWhole ? out + row * stride : edge[row]);
    if (adds && isWhole) sums[row][0] += to[0], sums[row][1] += to[1];
    to[0] = sums[row][0], to[1] = sums[row][1];
  }
  for (int row = 0; row < ROWS && !isWhole; row++, out += stride)
    for (int at = 0; at < columns; at++) out[at] = edge[row][at] + (adds ? out[at] : 0);
}

// Sets out [rows, columns] to the product, or `adds` that to it.
template <typename Form>
INLINE void multiply(Matrix left, const float* packed, int rows, int depth, int columns, float* out, bool adds, float* room, Upcoming& upcoming) {
  // AVX2 has half the registers of AVX-512 and of Arm.
  constexpr int LANES = Form::LANES, TALL = LANES == 8 ? 6 : 8;
  left = Form::from(left, rows, depth, room);
  depth = (depth + Form::PER_FLOAT - 1) / Form::PER_FLOAT;
  for (int first = 0; first < columns; first += 2 * LANES) {
    for (int row = 0; row < rows;) {
      const Matrix part = {left.data + row * left.down, left.down, left.across};
      const float* panel = packed + first * depth;
      float* to = out + row * columns + first;
      const int rest = rows - row;
      // Fewer than four rows would wait on their own sums.
      if (rest >= TALL && rest != TALL + 2) tile<Form, TALL>(part, panel, depth, to, columns, columns - first, adds, upcoming), row += TALL;
      else if (rest >= 4) tile<Form, 4>(part, panel, depth, to, columns, columns - first, adds, upcoming), row += 4;
      else tile<Form, 1>(part, panel, depth, to, columns, columns - first, adds, upcoming), row++;
    }
  }
}

}  // namespace product
