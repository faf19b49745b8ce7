// Runs a chain of operations on a few rows at a time, so that what lies between them stays in cache.
// lib/engine/fuse.ts writes the programs, and says what their parts mean.
#pragma once
#include <array>

#include "row-instructions.h"
#ifdef __x86_64__
#include "bfloat16-pairs.h"
#endif

// The instructions, as compiled for one width of vector.
struct InstructionSet {
  void (*execute)(const Instruction&, int, float*, const float*, const float*);
  void (*multiply)(const Instruction&, int, float*, const float*, const float*, float*, product::Upcoming);
  void (*pack)(product::Matrix, int, int, float*, float*);
};

#ifdef __x86_64__
template <auto body, typename... Arguments>
BFLOAT16 __attribute__((flatten)) void onBfloat16(Arguments... arguments) { body(arguments...); }

template <auto body, typename... Arguments>
__attribute__((target("avx512f,fma"))) void onAvx512(Arguments... arguments) { body(arguments...); }

template <auto body, typename... Arguments>
__attribute__((target("avx2,fma"))) void onAvx2(Arguments... arguments) { body(arguments...); }
#endif

inline InstructionSet instructionSet(bool inBfloat16) {
  using namespace product;
#ifdef __x86_64__
  if (inBfloat16) return {onAvx512<execute<16>>, onBfloat16<multiplyRows<Pairs>>, onBfloat16<pack<Pairs>>};
  if (__builtin_cpu_supports("avx512f")) return {onAvx512<execute<16>>, onAvx512<multiplyRows<Singles<16>>>, onAvx512<pack<Singles<16>>>};
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return {onAvx2<execute<8>>, onAvx2<multiplyRows<Singles<8>>>, onAvx2<pack<Singles<8>>>};
#endif
  return {execute<4>, multiplyRows<Singles<4>>, pack<Singles<4>>};
}

// Memory that a thread keeps from one run to the next.
class Floats {
 public:
  float* reserve(size_t count) {
    lines.resize(std::max(lines.size(), count / 16 + 1));
    return lines[0].values;
  }

  static size_t inWholeLines(size_t count) { return (count + 15) / 16 * 16; }

 private:
  struct alignas(64) Line { float values[16]; };
  std::vector<Line> lines;
};

class RowProgram {
 public:
  RowProgram(int groups, int threads, bool inBfloat16, std::vector<Instruction> given)
      : groups(groups), steps(std::move(given)), set(instructionSet(inBfloat16)) {
    size_t widest = 1, work = 0;
    for (const Instruction& step : steps) {
      const size_t size = size_t(step.rows) * std::max({step.result.stride, step.a.stride, step.b.stride});
      widest = std::max(widest, size);
      work += size * groups * (step.code >= PRODUCT ? PRODUCT_WORK : 1);
      places = std::max(places, step.result.place + 1);
      if (step.code == PRODUCT || step.code == OUTER) blockGroups = std::max(blockGroups, roundUp(PRODUCT_ROWS, step.rows) / step.rows);
      // Where it keeps its packed factor, or its total within each part's.
      starts.push_back(step.code == PRODUCT ? packedSize : totalsSize);
      if (step.code == PRODUCT) packedSize += product::packedSize(step.a.width, step.result.width);
      if (step.result.stride == 0) totalsSize += Floats::inWholeLines(step.result.width);
    }
    blockGroups = std::min<size_t>(groups, std::max<size_t>(blockGroups, BLOCK_SIZE / widest));
    // Off a multiple of 4 KB, where the places would compete for the same lines of cache.
    placeSize = Floats::inWholeLines(blockGroups * widest) + 80;
    for (const Instruction& step : steps) roomSize = std::max(roomSize, Floats::inWholeLines(roomFor(step, blockGroups * step.rows)));
    // A power of two, as cores often are. Few, since each has totals of its own.
    while (4 * parts * parts <= roundUp(groups, blockGroups) / blockGroups) parts *= 2;
    this->threads = std::clamp<size_t>(work / THREAD_WORK, 1, threads);
  }

  // False if it would gather or scatter a row that does not exist.
  bool canRun(const std::vector<char*>& tensors) const {
    return std::all_of(steps.begin(), steps.end(), [&](const Instruction& step) {
      if (step.code != GATHER && step.code != SCATTER) return true;
      const Operand& indices = step.code == GATHER ? step.b : step.a;
      const uint32_t* first = reinterpret_cast<uint32_t*>(tensors[indices.place]) + indices.offset;
      return std::all_of(first, first + groups * step.rows, [&](uint32_t index) { return index < uint32_t(step.details[0]); });
    });
  }

  void run(const std::vector<char*>& tensors) const {
    thread_local Floats shared;
    // Each part sums apart, so that the result does not depend on the number of threads. The first sums in place.
    float *const packed = shared.reserve(packedSize + (parts - 1) * totalsSize), *const totals = packed + packedSize;
    const auto whole = [&](Operand one) { return reinterpret_cast<float*>(tensors[one.place]) + one.offset; };
    inParallel(steps.size(), threads, [&](int at) {
      if (steps[at].code != PRODUCT) return;
      const int depth = steps[at].a.width, columns = steps[at].result.width;
      set.pack(product::matrixOf(whole(steps[at].b), depth, columns, steps[at].details[1]), depth, columns, packed + starts[at], ownFloats(roomSize));
    });
    inParallel(parts, threads, [&](int part) { runPart(part, tensors, packed, part ? totals + (part - 1) * totalsSize : nullptr); });
    inParallel(steps.size(), threads, [&](int at) {
      const Operand& result = steps[at].result;
      for (int part = 1; part < parts && result.stride == 0; part++)
        set.execute({TOTAL, 1, result, result}, 1, whole(result), totals + (part - 1) * totalsSize + starts[at], nullptr);
    });
  }

 private:
  // A block has about this many numbers of a tensor, but enough rows to repay the reading of a matrix.
  static constexpr int BLOCK_SIZE = 1536, PRODUCT_ROWS = 64;
  // In operations on a number: what repays the start of a thread, and a product's for each.
  static constexpr int THREAD_WORK = 1 << 17, PRODUCT_WORK = 16;

  static float* ownFloats(size_t count) {
    thread_local Floats own;
    return own.reserve(count);
  }

  void runPart(int part, const std::vector<char*>& tensors, float* packed, float* totals) const {
    const int given = tensors.size();
    float *const room = ownFloats(roomSize + std::max(0, places - given) * placeSize), *const scratch = room + roomSize;
    const int first = int64_t(groups) * part / parts, end = int64_t(groups) * (part + 1) / parts;
    std::vector<product::Upcoming::Range> ranges;
    for (int group = first; group < end; group += blockGroups) {
      const int count = std::min(blockGroups, end - group);
      // The result of a step, and its two operands.
      const auto locate = [&](size_t at) {
        const Instruction& step = steps[at];
        const auto find = [&](const Operand& one, bool isNarrow) {
          if (one.place >= given) return scratch + (one.place - given) * placeSize;
          const size_t offset = one.offset + size_t(group) * step.rows * one.stride;
          return reinterpret_cast<float*>(tensors[one.place] + offset * (isNarrow ? 2 : 4));
        };
        return std::array{step.result.stride == 0 && totals ? totals + starts[at] : find(step.result, step.code == NARROW),
                          find(step.a, step.code == WIDEN), step.code == PRODUCT ? packed + starts[at] : find(step.b, false)};
      };
      // What is read or written outside the scratch, up to the next product.
      const auto upcomingAfter = [&](size_t at) {
        ranges.clear();
        while (++at < steps.size()) {
          const Instruction& step = steps[at];
          const Operand* operands[] = {&step.result, &step.a, &step.b};
          const auto found = locate(at);
          for (int which = 0; which < 3; which++) {
            const Operand& one = *operands[which];
            const size_t size = one.stride ? size_t(count) * step.rows * one.stride : step.code >= PRODUCT ? one.width : 0;
            const char* start = reinterpret_cast<char*>(found[which]);
            const bool isNew = std::none_of(ranges.begin(), ranges.end(), [&](auto range) { return range.first == start; });
            if (one.place < given && size >= 256 && isNew) ranges.push_back({start, start + 4 * size});
          }
          if (step.code >= PRODUCT) break;
        }
        return product::Upcoming{ranges.data(), ranges.data() + ranges.size()};
      };
      for (size_t at = 0; at < steps.size(); at++) {
        const Instruction& step = steps[at];
        const auto [out, a, b] = locate(at);
        if (step.result.stride == 0 && group == first) std::fill_n(out, step.result.width, 0);
        if (step.code >= PRODUCT) set.multiply(step, count * step.rows, out, a, b, room, upcomingAfter(at));
        else set.execute(step, count * step.rows, out, a, b);
      }
    }
  }

  int groups, threads, parts = 1, blockGroups = 1, places = 0;
  size_t placeSize, roomSize = 0, packedSize = 0, totalsSize = 0;
  std::vector<Instruction> steps;
  std::vector<size_t> starts;
  InstructionSet set;
};
