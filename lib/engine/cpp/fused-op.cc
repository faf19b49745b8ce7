// Registers a RowProgram as the TensorFlow operation "FusedRows".
#include <memory>

#include "row-program.h"
#include "tensorflow/c/c_api.h"

// From TensorFlow's c/ops.h and c/kernels.h, which libtensorflow exports but does not install.
extern "C" {
struct TF_OpDefinitionBuilder* TF_NewOpDefinitionBuilder(const char*);
void TF_OpDefinitionBuilderAddAttr(TF_OpDefinitionBuilder*, const char*);
void TF_OpDefinitionBuilderAddInput(TF_OpDefinitionBuilder*, const char*);
void TF_OpDefinitionBuilderAddOutput(TF_OpDefinitionBuilder*, const char*);
using ShapeFunction = void(struct TF_ShapeInferenceContext*, TF_Status*);
ShapeFunction TF_ShapeInferenceContextSetUnknownShape;
void TF_OpDefinitionBuilderSetShapeInferenceFunction(TF_OpDefinitionBuilder*, ShapeFunction*);
void TF_RegisterOpDefinition(TF_OpDefinitionBuilder*, TF_Status*);
struct TF_KernelBuilder* TF_NewKernelBuilder(const char*, const char*, void* (*)(struct TF_OpKernelConstruction*),
                                             void (*)(void*, struct TF_OpKernelContext*), void (*)(void*));
void TF_RegisterKernelBuilder(const char*, TF_KernelBuilder*, TF_Status*);
void TF_OpKernelConstruction_GetAttrSize(TF_OpKernelConstruction*, const char*, int32_t*, int32_t*, TF_Status*);
void TF_OpKernelConstruction_GetAttrInt32List(TF_OpKernelConstruction*, const char*, int32_t*, int, TF_Status*);
void TF_OpKernelConstruction_GetAttrInt32(TF_OpKernelConstruction*, const char*, int32_t*, TF_Status*);
int TF_NumInputs(TF_OpKernelContext*);
void TF_GetInput(TF_OpKernelContext*, int, TF_Tensor**, TF_Status*);
TF_Tensor* TF_ForwardInputOrAllocateOutput(TF_OpKernelContext*, const int*, int, int, const int64_t*, int, int*, TF_Status*);
void TF_OpKernelContext_Failure(TF_OpKernelContext*, TF_Status*);
}

namespace {

const char* const NAME = "FusedRows";

std::shared_ptr<TF_Status> newStatus() { return {TF_NewStatus(), TF_DeleteStatus}; }

struct Kernel {
  RowProgram program;
  // For each output: its rank, and an input that it may overwrite, or -1. Then all their dimensions.
  std::vector<int32_t> ranks, spares;
  std::vector<int64_t> dimensions;
};

void* create(TF_OpKernelConstruction* context) {
  const auto status = newStatus();
  const auto number = [&](const char* name) {
    int32_t value = 0;
    TF_OpKernelConstruction_GetAttrInt32(context, name, &value, status.get());
    return value;
  };
  const auto list = [&](const char* name) {
    int32_t count = 0, unused;
    TF_OpKernelConstruction_GetAttrSize(context, name, &count, &unused, status.get());
    std::vector<int32_t> values(count);
    TF_OpKernelConstruction_GetAttrInt32List(context, name, values.data(), count, status.get());
    return values;
  };
  const auto numbers = list("program"), dimensions = list("dimensions");
  std::vector<Instruction> steps(numbers.size() * sizeof(int32_t) / sizeof(Instruction));
  std::memcpy(steps.data(), numbers.data(), steps.size() * sizeof(Instruction));
  return new Kernel{{number("rows"), number("threads"), steps}, list("ranks"), list("spares"), {dimensions.begin(), dimensions.end()}};
}

void compute(void* held, TF_OpKernelContext* context) {
  const Kernel& kernel = *static_cast<Kernel*>(held);
  const auto status = newStatus();
  const int inputs = TF_NumInputs(context);
  std::vector<char*> tensors(inputs + kernel.ranks.size());
  const int64_t* shape = kernel.dimensions.data();
  for (int place = 0; place < int(tensors.size()); place++) {
    TF_Tensor* tensor = nullptr;
    if (place < inputs) {
      TF_GetInput(context, place, &tensor, status.get());
    } else {
      const int output = place - inputs;
      const int* spare = &kernel.spares[output];
      tensor = TF_ForwardInputOrAllocateOutput(context, spare, *spare >= 0, output, shape, kernel.ranks[output], nullptr, status.get());
      shape += kernel.ranks[output];
    }
    if (TF_GetCode(status.get()) != TF_OK) return TF_OpKernelContext_Failure(context, status.get());
    // The context keeps the data alive.
    tensors[place] = static_cast<char*>(TF_TensorData(tensor));
    TF_DeleteTensor(tensor);
  }
  kernel.program.run(tensors);
}

const bool isRegistered = [] {
  const auto status = newStatus();
  TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder(NAME);
  for (const char* attribute :
       {"Tin: list(type)", "Tout: list(type)", "rows: int", "threads: int", "ranks: list(int)", "dimensions: list(int)", "spares: list(int)", "program: list(int)"})
    TF_OpDefinitionBuilderAddAttr(op, attribute);
  TF_OpDefinitionBuilderAddInput(op, "inputs: Tin");
  TF_OpDefinitionBuilderAddOutput(op, "outputs: Tout");
  TF_OpDefinitionBuilderSetShapeInferenceFunction(op, TF_ShapeInferenceContextSetUnknownShape);
  TF_RegisterOpDefinition(op, status.get());
  const auto destroy = [](void* held) { delete static_cast<Kernel*>(held); };
  TF_RegisterKernelBuilder(NAME, TF_NewKernelBuilder(NAME, "CPU", create, compute, destroy), status.get());
  return true;
}();

}  // namespace
