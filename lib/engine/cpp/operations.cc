// The addon's TensorFlow operations. lib/engine/fuse.ts and mixed-precision.ts write their nodes.
#include "row-program.h"
#include "tensorflow-op.h"
#ifdef __x86_64__
#include "int16-product.h"
#endif

namespace {

struct FusedRows {
  explicit FusedRows(const Attributes& given)
      : program(given.number("groups"), given.number("threads"), given.number("in_bfloat16"), instructions(given.list("program"))),
        ranks(given.list("ranks")),
        spares(given.list("spares")) {
    for (const int size : given.list("dimensions")) dimensions.push_back(size);
  }

  static std::vector<Instruction> instructions(const std::vector<int32_t>& numbers) {
    std::vector<Instruction> steps(numbers.size() * sizeof(int32_t) / sizeof(Instruction));
    std::memcpy(steps.data(), numbers.data(), steps.size() * sizeof(Instruction));
    return steps;
  }

  void run(Tensors& tensors) const {
    const int64_t* shape = dimensions.data();
    for (size_t at = 0; at < ranks.size(); shape += ranks[at++])
      if (!tensors.addOutput(shape, ranks[at], spares[at])) return;
    if (program.canRun(tensors.data)) program.run(tensors.data);
    else tensors.fail("An index to gather or scatter by is out of range.");
  }

  RowProgram program;
  // For each output: its rank, and an input that it may overwrite, or -1. Then all their dimensions.
  std::vector<int32_t> ranks, spares;
  std::vector<int64_t> dimensions;
};

const bool hasFusedRows = registerOperation<FusedRows>(
    "FusedRows", {"groups: int", "threads: int", "in_bfloat16: int", "ranks: list(int)", "dimensions: list(int)", "spares: list(int)", "program: list(int)"});

#ifdef __x86_64__
struct Int16Product {
  explicit Int16Product(const Attributes& given)
      : counts(given.list("counts")), byRows(given.list("by_rows")), depth(given.number("depth")), threads(given.number("threads")) {}

  void run(Tensors& tensors) const {
    const int64_t shape[] = {counts[0], counts[1]};
    if (!tensors.addOutput(shape, 2)) return;
    const auto floats = [&](int at) { return reinterpret_cast<float*>(tensors.data[at]); };
    const auto factor = [&](int at) { return int16::Factor{floats(at), counts[at], depth, byRows[at] != 0}; };
    int16::multiply(factor(0), factor(1), floats(2), threads);
  }

  // One for each factor.
  std::vector<int32_t> counts, byRows;
  int depth, threads;
};

const bool hasInt16Product =
    registerOperation<Int16Product>("Int16Product", {"counts: list(int)", "by_rows: list(int)", "depth: int", "threads: int"});
#endif

}  // namespace
