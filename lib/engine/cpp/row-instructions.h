// What one instruction does to a block of rows. lib/engine/row-operations.ts says what each means.
#pragma once
#include <cmath>
#include <functional>

#include "float-product.h"

enum Code : int32_t {
  ADD, SUB, MUL, DIV, SQRT, RSQRT, EXP, ERF, SOFTMAX, SUM, MEAN, TOTAL, NARROW, WIDEN,
  GATHER, SCATTER, SWAP, PRODUCT, PRODUCTS, OUTER
};

struct Operand {
  // A tensor, or past them a place for scratch, and where the operand starts in it.
  int32_t place, offset;
  // Its width, and how far apart its rows lie: 0 if one row stands for all.
  int32_t width, stride;
};

struct Instruction {
  Code code;
  // Its rows in each group.
  int32_t rows;
  Operand result, a, b;
  int32_t details[3];
};

// The C library's exp and erf take one number at a time. Here x = n ln 2 + r, with Taylor's series for r.
INLINE float exponential(float x) {
  constexpr float LN2_HIGH = 0.693359375f, LN2_LOW = -2.12194440e-4f;
  const float shifted = x * 1.44269504f + ROUNDER, n = shifted - ROUNDER;
  const float r = x - n * LN2_HIGH - n * LN2_LOW;
  const float tail = 2.f / 24 + r * (2.f / 120 + r * (2.f / 720 + r * (2.f / 5040)));
  const float twice = 2 + r * (2 + r * (1 + r * (2.f / 6 + r * tail)));
  const float power = twice * bitCast<float>((bitCast<uint32_t>(shifted) + 126) << 23);
  return x < -86.9f ? 0 : x > 88.73f ? INFINITY : power;
}

// Abramowitz and Stegun 7.1.26, and Taylor's series near 0, where that would cancel.
INLINE float errorFunction(float x) {
  const float t = 1 / (1 + 0.3275911f * std::fabs(x));
  const float tail = 1.421413741f + t * (-1.453152027f + t * 1.061405429f);
  const float sum = 0.254829592f + t * (-0.284496736f + t * tail);
  const float far = std::copysign(1 - sum * t * exponential(-x * x), x);
  const float near = x * (1.12837917f + x * x * (-0.37612639f + x * x * 0.11283792f));
  return std::fabs(x) < 0.125f ? near : far;
}

// To the nearest bfloat16, and to the even one at a tie.
INLINE uint16_t narrowed(float x) {
  const uint32_t bits = bitCast<uint32_t>(x);
  return x != x ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// Rows are short, and a compiler's own reduction ends with one lane at a time.
template <bool IS_SUM>
INLINE float reduce(const float* values, int count) {
  using Lanes = float __attribute__((vector_size(32)));
  const auto join = [](auto& a, const auto& b) __attribute__((always_inline)) { a = IS_SUM ? a + b : a > b ? a : b; };
  Lanes lanes = Lanes{} + (IS_SUM ? 0 : -INFINITY), next;
  int at = 0;
  for (; at + 8 <= count; at += 8) std::memcpy(&next, values + at, sizeof next), join(lanes, next);
  using Half = float __attribute__((vector_size(16)));
  Half half = {lanes[0], lanes[1], lanes[2], lanes[3]};
  join(half, Half{lanes[4], lanes[5], lanes[6], lanes[7]});
  join(half, Half{half[2], half[3], half[0], half[1]});
  float result = half[0];
  join(result, float(half[1]));
  for (; at < count; at++) join(result, values[at]);
  return result;
}

INLINE float sumOf(const float* values, int count) { return reduce<true>(values, count); }

INLINE void softmax(float* out, const float* in, int rows, int width) {
  for (int start = 0; start < rows * width; start += width) {
    const float most = reduce<false>(in + start, width);
    for (int at = 0; at < width; at++) out[start + at] = in[start + at] - most;
  }
  for (int at = 0; at < rows * width; at++) out[at] = exponential(out[at]);
  for (int start = 0; start < rows * width; start += width) {
    const float scale = 1 / sumOf(out + start, width);
    for (int at = 0; at < width; at++) out[start + at] *= scale;
  }
}

// A result may take the place of an operand, but never overlaps it otherwise.
#ifdef __clang__
#define EACH(count) _Pragma("clang loop vectorize(assume_safety) interleave_count(2)") for (int at = 0; at < (count); at++)
#else
#define EACH(count) _Pragma("GCC ivdep") _Pragma("GCC unroll 2") for (int at = 0; at < (count); at++)
#endif

template <typename Function>
INLINE void pairwise(const Instruction& step, int rows, float* out, const float* a, const float* b, Function function) {
  int width = step.result.width;
  const int aStride = step.a.stride, bStride = step.b.stride;
  bool aRuns = step.a.width == width, bRuns = step.b.width == width;
  const auto isFlat = [&](Operand one) { return one.stride == width || (one.stride == 0 && one.width == 1); };
  if (isFlat(step.a) && isFlat(step.b)) aRuns = aStride, bRuns = bStride, width *= rows, rows = 1;
  for (; rows > 0; rows--, out += width, a += aStride, b += bStride) {
    const float left = *a, right = *b;
    if (aRuns && bRuns) { EACH(width) out[at] = function(a[at], b[at]); }
    else if (aRuns) { EACH(width) out[at] = function(a[at], right); }
    else { EACH(width) out[at] = function(left, b[at]); }
  }
}

// The floats that an instruction needs to pack its right factor, for a block of `rows`.
inline size_t panelsFor(const Instruction& step, int rows) {
  if (step.code == OUTER) return product::packedSize(rows, step.b.width);
  return step.code == PRODUCTS ? product::packedSize(step.b.width / step.details[2], step.details[2]) : 0;
}

// Those, and then either factor in another form, with a vector to spare.
inline size_t roomFor(const Instruction& step, int rows) {
  if (step.code < PRODUCT) return 0;
  const size_t turns = step.code == PRODUCTS ? 1 : rows;
  return panelsFor(step, rows) + std::max(turns * step.a.width, step.code == OUTER ? turns * step.b.width : step.b.width) + 16;
}

// The `b` of a PRODUCT comes packed.
template <typename Form>
INLINE void multiplyRows(const Instruction& step, int rows, float* out, const float* a, const float* b, float* room,
                         product::Upcoming upcoming) {
  using namespace product;
  const auto [aTurned, bTurned, columns] = step.details;
  const bool isStack = step.code == PRODUCTS, isOuter = step.code == OUTER;
  const int depth = isOuter ? rows : step.b.width / columns, height = step.code == PRODUCT ? rows : step.result.width / columns;
  float* const spare = room + panelsFor(step, rows);
  for (int turns = isStack ? rows : 1; turns > 0; turns--, out += step.result.stride, a += step.a.stride, b += step.b.stride) {
    if (isStack || isOuter) pack<Form>(matrixOf(b, depth, columns, bTurned), depth, columns, room, spare);
    multiply<Form>(matrixOf(a, height, depth, aTurned), isStack || isOuter ? room : b, height, depth, columns, out, isOuter, spare, upcoming);
  }
}

template <int LANES>
INLINE void execute(const Instruction& step, int rows, float* out, const float* a, const float* b) {
  const int width = step.a.width, size = rows * step.a.stride;
  switch (step.code) {
    case ADD: return pairwise(step, rows, out, a, b, std::plus<>());
    case SUB: return pairwise(step, rows, out, a, b, std::minus<>());
    case MUL: return pairwise(step, rows, out, a, b, std::multiplies<>());
    case DIV: return pairwise(step, rows, out, a, b, std::divides<>());
    case SOFTMAX: return softmax(out, a, rows, width);
    case SQRT: EACH(size) out[at] = std::sqrt(a[at]); return;
    case RSQRT: EACH(size) out[at] = 1 / std::sqrt(a[at]); return;
    case EXP: EACH(size) out[at] = exponential(a[at]); return;
    case ERF: EACH(size) out[at] = errorFunction(a[at]); return;
    case SUM: for (int row = 0; row < rows; row++) out[row] = sumOf(a + row * width, width); return;
    case MEAN: for (int row = 0; row < rows; row++) out[row] = sumOf(a + row * width, width) / width; return;
    case TOTAL:
      if (width == 1) *out += sumOf(a, rows);
      else for (; rows > 0; rows--, a += width) { EACH(width) out[at] += a[at]; }
      return;
    case NARROW:
      for (int at = 0; at < size; at++) reinterpret_cast<uint16_t*>(out)[at] = narrowed(a[at]);
      return;
    case WIDEN:
      for (int at = 0; at < size; at++)
        out[at] = bitCast<float>(uint32_t(reinterpret_cast<const uint16_t*>(a)[at]) << 16);
      return;
    case GATHER:
      for (size_t row = 0, length = step.result.width; row < rows; row++)
        copyFloats<LANES>(out + row * length, a + reinterpret_cast<const int32_t*>(b)[row] * length, length);
      return;
    case SCATTER:
      for (int row = 0, length = step.b.width; row < rows; row++, b += length) {
        float* to = out + reinterpret_cast<const int32_t*>(a)[row] * length;
        EACH(length) to[at] += b[at];
      }
      return;
    case SWAP: {
      const auto [first, second, length] = step.details;
      for (; rows > 0; rows--, out += width)
        for (int i = 0; i < first; i++)
          for (int j = 0; j < second; j++, a += length) copyFloats<LANES>(out + (j * first + i) * length, a, length);
      return;
    }
    default: return;
  }
}
