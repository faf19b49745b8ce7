// Exact search for the largest dot products. All pairs are multiplied in 8 bits, and a pair is scored
// in float32 only if rounding could have cost it a place.
#pragma once
#include <cmath>
#include <functional>
#include <numeric>

#include "int8-product.h"
#include "parallel.h"

struct Rows {
  const float* data;
  int count, columns;
  const float* operator[](int row) const { return data + size_t(row) * columns; }
};

INLINE float dot(const float* a, const float* b, int width) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int at = 0; at < width; at++) sum += a[at] * b[at];
  return sum;
}

INLINE void prefetch(const float* values, int width) {
  for (int at = 0; at < width; at += LINE / sizeof *values) __builtin_prefetch(values + at);
}

// A vector is `scale` times its whole numbers, but for an error e. So a product is off by at most
// |e₁||v₂| + |v₁||e₂|, and by Cauchy–Schwarz that is at most the product of the two radii.
struct Rounding {
  float scale, radius;
};

// The length of the longest part of any line, in units of `unit`.
INLINE float longestPart(const float* values, int width, float unit) {
  float most = 0;
  for (int first = 0; first < width; first += LINE) {
    float squares[4] = {};
    for (int at = first; at < std::min(width, first + LINE); at++)
      squares[at % 4] += (values[at] / unit) * (values[at] / unit);
    most = std::max({most, squares[0] + squares[1], squares[2] + squares[3]});
  }
  return std::sqrt(most);
}

INLINE Rounding quantise(const float* values, int width, float levels, bool inParts,
                         int8_t* whole) {
  // The radii are tightest where an error is this share of its vector's length.
  constexpr float USUAL_ERROR = 0.01f, FLOAT_ERROR = 1e-4f;
  float largest = 0, squares = 0, errors = 0;
#pragma omp simd reduction(max : largest)
  for (int at = 0; at < width; at++) largest = std::max(largest, std::fabs(values[at]));
  if (largest == 0) largest = 1e-30f;
  // Rounding lengthens a part by less than 3.
  if (inParts) levels = std::min(levels, (LONGEST_PART - 3) / longestPart(values, width, largest));
#pragma omp simd reduction(+ : squares, errors)
  for (int at = 0; at < width; at++) {
    const float value = values[at] / largest * levels;
    const int rounded = int(value + (value < 0 ? -0.5f : 0.5f));
    whole[at] = rounded;
    squares += value * value;
    errors += (value - rounded) * (value - rounded);
  }
  const float error = std::sqrt(errors) + FLOAT_ERROR * std::sqrt(squares);
  const float length = std::sqrt(squares) + error, scale = largest / levels;
  return {scale, scale * std::sqrt(error * error / USUAL_ERROR + length * length * USUAL_ERROR)};
}

struct alignas(LINE) Line {
  uint8_t bytes[LINE];
};

// BLOCK vectors, rounded. Those past `count` are padding.
struct Block {
  int count = 0, depth = 0;
  int rows[BLOCK] = {}, widths[BLOCK] = {};
  float scales[BLOCK] = {}, radii[BLOCK] = {};
  std::vector<Line> lines;
  uint8_t* bytes() const { return const_cast<uint8_t*>(lines.data()->bytes); }
};

// What is known of one query's best targets.
class Contest {
 public:
  Contest(const float* query, Rows targets, size_t k) : query(query), targets(targets), k(k) {}

  // Gives a score that the k-th best target is sure to reach.
  float offer(int target, int width, float least, float most) {
    if (least > floor) {
      sure.push_back(least);
      std::push_heap(sure.begin(), sure.end(), std::greater<>());
      if (sure.size() > k) {
        std::pop_heap(sure.begin(), sure.end(), std::greater<>());
        sure.pop_back();
      }
      if (sure.size() == k) floor = std::max(floor, sure.front());
    }
    waiting.push_back({most, target, width});
    if (waiting.size() >= 256 + 16 * k) settle();
    return floor;
  }

  void write(int32_t* indices, float* scores) {
    settle();
    std::sort(best.begin(), best.end());
    for (const Entry& entry : best) *indices++ = entry.target, *scores++ = entry.score;
  }

 private:
  struct Entry {
    float score;
    int target, width;
    // Best first, and of equal scores the lower row.
    bool operator<(const Entry& other) const {
      return score > other.score || (score == other.score && target < other.target);
    }
  };

  // Scores the waiting targets in full, likeliest first.
  void settle() {
    const auto isOut = [&](const Entry& entry) { return entry.score < floor; };
    waiting.erase(std::remove_if(waiting.begin(), waiting.end(), isOut), waiting.end());
    std::sort(waiting.begin(), waiting.end());
    for (size_t at = 0; at < waiting.size() && !isOut(waiting[at]); at++) {
      if (at + 1 < waiting.size()) prefetch(targets[waiting[at + 1].target], waiting[at + 1].width);
      Entry entry = waiting[at];
      entry.score = vectorised<dot>(query, targets[entry.target], entry.width);
      if (std::isnan(entry.score)) continue;
      best.push_back(entry);
      std::push_heap(best.begin(), best.end());
      if (best.size() > k) {
        std::pop_heap(best.begin(), best.end());
        best.pop_back();
      }
      if (best.size() == k) floor = std::max(floor, best.front().score);
    }
    waiting.clear();
  }

  const float* query;
  Rows targets;
  size_t k;
  float floor = -INFINITY;
  // The k largest lower bounds, the targets with their upper bounds, and the best k scored in full.
  std::vector<float> sure;
  std::vector<Entry> waiting, best;
};

struct QueryBlock : Block {
  // What the targets' offset adds to a sum, up to each fourth column.
  std::vector<int32_t> offsets;
  float floors[BLOCK];
  std::vector<Contest> contests;
};

// Offers each target whose upper bound reaches a query's floor. In most blocks none does.
INLINE void screen(const Block& targets, QueryBlock& queries, const int32_t* sums) {
  const int32_t* offsets = &queries.offsets[(targets.depth - 1) / 4 * BLOCK];
  const auto upper = [&](int row, int lane) __attribute__((always_inline)) {
    const float whole = sums[row * BLOCK + lane] - offsets[lane];
    return whole * targets.scales[row] * queries.scales[lane] + targets.radii[row] * queries.radii[lane];
  };
  uint32_t hits[BLOCK] = {}, any = 0;
  for (int row = 0; row < targets.count; row++) {
#pragma omp simd
    for (int lane = 0; lane < BLOCK; lane++)
      hits[lane] |= -uint32_t(upper(row, lane) >= queries.floors[lane]) & (1u << row);
  }
  for (int lane = 0; lane < BLOCK; lane++) any |= uint32_t(hits[lane] != 0) << lane;
  for (; any; any &= any - 1) {
    const int lane = __builtin_ctz(any);
    for (uint32_t left = hits[lane]; left; left &= left - 1) {
      const int row = __builtin_ctz(left);
      const float most = upper(row, lane);
      if (most < queries.floors[lane]) continue;
      const float least = most - 2 * targets.radii[row] * queries.radii[lane];
      queries.floors[lane] = queries.contests[lane].offer(targets.rows[row], targets.widths[row], least, most);
    }
  }
}

class Index {
 public:
  // `order` lists the targets by their `widths`, so that a block can leave out trailing zeros.
  Index(Int8Product product, Rows targets, const int32_t* order, const int32_t* widths, int threads)
      : product(product), blocks(roundUp(targets.count, BLOCK) / BLOCK) {
    inParallel(blocks.size(), threads, [&](int place) {
      Block& block = blocks[place];
      block.count = std::min(BLOCK, targets.count - place * BLOCK);
      std::copy_n(order + place * BLOCK, block.count, block.rows);
      block.depth = widths[block.rows[block.count - 1]];
      const int stride = roundUp(block.depth, LINE);
      block.lines.resize(BLOCK * stride / LINE);
      for (int row = 0; row < block.count; row++) {
        uint8_t* bytes = block.bytes() + row * stride;
        const auto [scale, radius] = vectorised<quantise>(targets[block.rows[row]], block.depth, product.levels,
                                                          product.addsInParts, (int8_t*)bytes);
        block.scales[row] = scale, block.radii[row] = radius, block.widths[row] = widths[block.rows[row]];
        for (int at = 0; at < roundUp(block.depth, 4); at++) bytes[at] += product.levels + 1;
      }
    });
  }

  // Fills `indices` and `scores`, both [queries, k].
  void search(Rows targets, Rows queries, int k, int threads, int32_t* indices, float* scores) const {
    const int share = std::min(MOST_QUERIES, roundUp((queries.count + threads - 1) / threads, BLOCK));
    inParallel(roundUp(queries.count, share) / share, threads, [&](int part) {
      const int first = part * share, end = std::min(queries.count, first + share);
      std::vector<QueryBlock> own;
      for (int row = first; row < end; row += BLOCK)
        own.push_back(packed({queries[row], std::min(BLOCK, end - row), queries.columns}, targets, k));
      scan(own);
      size_t at = size_t(first) * k;
      for (QueryBlock& block : own)
        for (Contest& contest : block.contests) contest.write(indices + at, scores + at), at += k;
    });
  }

 private:
  // These two stay in a core's own cache together.
  static constexpr int MOST_QUERIES = 512, TARGET_BLOCKS = 16;

  QueryBlock packed(Rows queries, Rows targets, int k) const {
    QueryBlock block;
    block.depth = blocks.back().depth;
    block.lines.resize(BLOCK * roundUp(block.depth, LINE) / LINE);
    std::fill_n(block.floors, BLOCK, NAN);
    std::vector<int8_t> whole(roundUp(block.depth, 4));
    block.offsets.resize(whole.size() / 4 * BLOCK);
    for (int lane = 0; lane < queries.count; lane++) {
      const auto [scale, radius] =
          vectorised<quantise>(queries[lane], block.depth, 127, product.addsInParts, whole.data());
      block.scales[lane] = scale, block.radii[lane] = radius, block.floors[lane] = -INFINITY;
      for (int at = 0, sum = 0; at < block.depth; at += 4) {
        std::memcpy(block.bytes() + at * BLOCK + lane * 4, &whole[at], 4);
        sum += whole[at] + whole[at + 1] + whole[at + 2] + whole[at + 3];
        block.offsets[at / 4 * BLOCK + lane] = product.addsInParts ? 0 : sum * (product.levels + 1);
      }
      block.contests.emplace_back(queries[lane], targets, k);
    }
    return block;
  }

  void scan(std::vector<QueryBlock>& own) const {
    alignas(LINE) int32_t sums[BLOCK * BLOCK];
    product.prepare();
    for (size_t first = 0; first < blocks.size(); first += TARGET_BLOCKS) {
      for (QueryBlock& queries : own) {
        for (size_t at = first; at < std::min(blocks.size(), first + TARGET_BLOCKS); at++) {
          product.multiply(blocks[at].bytes(), (int8_t*)queries.bytes(), blocks[at].depth, sums);
          vectorised<screen>(blocks[at], queries, sums);
        }
      }
    }
  }

  Int8Product product;
  std::vector<Block> blocks;
};
