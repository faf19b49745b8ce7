// Runs a chain of element-wise operations on a few rows at a time, so that what lies between them
// stays in cache. lib/engine/fuse.ts writes the programs, and says what their parts mean.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>

#include "parallel.h"

enum Code : int32_t { ADD, SUB, MUL, DIV, SQRT, RSQRT, EXP, ERF, SOFTMAX, SUM, MEAN, TOTAL, NARROW, WIDEN };

struct Operand {
  // A tensor, or past them a place for scratch.
  int32_t place;
  // Its width, and how far apart its rows lie: 0 if one row stands for all.
  int32_t width, stride;
};

struct Instruction {
  Code code;
  Operand result, a, b;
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

template <typename Function>
INLINE void pairwise(const Instruction& step, int rows, float* out, const float* a,
                     const float* b, Function function) {
  int width = step.result.width;
  bool aRuns = step.a.width == width, bRuns = step.b.width == width;
  const auto isFlat = [&](Operand one) { return one.stride == width || (one.stride == 0 && one.width == 1); };
  if (isFlat(step.a) && isFlat(step.b)) aRuns = step.a.stride, bRuns = step.b.stride, width *= rows, rows = 1;
  for (; rows > 0; rows--, out += width, a += step.a.stride, b += step.b.stride) {
    const float left = *a, right = *b;
    if (aRuns && bRuns) for (int at = 0; at < width; at++) out[at] = function(a[at], b[at]);
    else if (aRuns) for (int at = 0; at < width; at++) out[at] = function(a[at], right);
    else for (int at = 0; at < width; at++) out[at] = function(left, b[at]);
  }
}

INLINE void execute(const Instruction& step, int rows, float* out, const float* a,
                    const float* b) {
  const int width = step.a.width, size = rows * width;
  switch (step.code) {
    case ADD: return pairwise(step, rows, out, a, b, std::plus<>());
    case SUB: return pairwise(step, rows, out, a, b, std::minus<>());
    case MUL: return pairwise(step, rows, out, a, b, std::multiplies<>());
    case DIV: return pairwise(step, rows, out, a, b, std::divides<>());
    case SOFTMAX: return softmax(out, a, rows, width);
    case SQRT: for (int at = 0; at < size; at++) out[at] = std::sqrt(a[at]); return;
    case RSQRT: for (int at = 0; at < size; at++) out[at] = 1 / std::sqrt(a[at]); return;
    case EXP: for (int at = 0; at < size; at++) out[at] = exponential(a[at]); return;
    case ERF: for (int at = 0; at < size; at++) out[at] = errorFunction(a[at]); return;
    case SUM: for (int row = 0; row < rows; row++) out[row] = sumOf(a + row * width, width); return;
    case MEAN: for (int row = 0; row < rows; row++) out[row] = sumOf(a + row * width, width) / width; return;
    case TOTAL:
      if (width == 1) *out += sumOf(a, rows);
      else for (; rows > 0; rows--, a += width) for (int at = 0; at < width; at++) out[at] += a[at];
      return;
    case NARROW:
      for (int at = 0; at < size; at++) reinterpret_cast<uint16_t*>(out)[at] = narrowed(a[at]);
      return;
    case WIDEN:
      for (int at = 0; at < size; at++)
        out[at] = bitCast<float>(uint32_t(reinterpret_cast<const uint16_t*>(a)[at]) << 16);
      return;
  }
}

class RowProgram {
 public:
  RowProgram(int rows, int threads, std::vector<Instruction> given) : rows(rows), steps(std::move(given)) {
    for (const Instruction& step : steps) {
      widest = std::max({widest, step.result.width, step.a.width});
      places = std::max(places, step.result.place + 1);
    }
    blockRows = std::max(1, BLOCK_SIZE / widest);
    partRows = blockRows * PART_BLOCKS;
    this->threads = std::clamp<int64_t>(int64_t(rows) * widest * steps.size() / THREAD_WORK, 1, threads);
  }

  void run(const std::vector<char*>& tensors) const {
    const int parts = roundUp(rows, partRows) / partRows;
    // Each part sums apart, so that the result does not depend on the number of threads.
    std::vector<std::vector<float>> totals(steps.size());
    for (size_t at = 0; at < steps.size(); at++)
      if (steps[at].code == TOTAL) totals[at].resize(size_t(parts) * steps[at].result.width);
    inParallel(parts, threads, [&](int part) { runPart(part, tensors, totals); });
    for (size_t at = 0; at < steps.size(); at++) {
      if (steps[at].code != TOTAL) continue;
      float* out = reinterpret_cast<float*>(tensors[steps[at].result.place]);
      std::fill_n(out, steps[at].result.width, 0);
      vectorised<execute>(steps[at], parts, out, totals[at].data(), nullptr);
    }
  }

 private:
  // In numbers, in blocks, and in operations on a number that repay the start of a thread.
  static constexpr int BLOCK_SIZE = 1536, PART_BLOCKS = 16, THREAD_WORK = 1 << 19;

  void runPart(int part, const std::vector<char*>& tensors, std::vector<std::vector<float>>& totals) const {
    struct alignas(64) Line { float values[16]; };
    thread_local std::vector<Line> lines;
    const int given = tensors.size(), linesEach = roundUp(blockRows * widest, 16) / 16;
    lines.resize(std::max(lines.size(), size_t(std::max(0, places - given)) * linesEach));
    Line* scratch = lines.data();
    const int end = std::min<int64_t>(rows, int64_t(part + 1) * partRows);
    for (int row = part * partRows; row < end; row += blockRows) {
      const auto locate = [&](Operand one, bool isNarrow) {
        if (one.place >= given) return scratch[size_t(one.place - given) * linesEach].values;
        return reinterpret_cast<float*>(tensors[one.place] + size_t(row) * one.stride * (isNarrow ? 2 : 4));
      };
      for (size_t at = 0; at < steps.size(); at++) {
        const Instruction& step = steps[at];
        float* out = step.code == TOTAL ? &totals[at][size_t(part) * step.result.width]
                                        : locate(step.result, step.code == NARROW);
        vectorised<execute>(step, std::min(blockRows, end - row), out, locate(step.a, step.code == WIDEN), locate(step.b, false));
      }
    }
  }

  int rows, threads, blockRows, partRows, widest = 1, places = 0;
  std::vector<Instruction> steps;
};
