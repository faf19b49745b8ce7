// What it takes to give TensorFlow an operation of our own.
#pragma once
#include <memory>
#include <vector>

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

inline std::shared_ptr<TF_Status> newStatus() { return {TF_NewStatus(), TF_DeleteStatus}; }

// The attributes of a node.
struct Attributes {
  int number(const char* name) const {
    int32_t value = 0;
    TF_OpKernelConstruction_GetAttrInt32(context, name, &value, status.get());
    return value;
  }

  std::vector<int32_t> list(const char* name) const {
    int32_t count = 0, unused;
    TF_OpKernelConstruction_GetAttrSize(context, name, &count, &unused, status.get());
    std::vector<int32_t> values(count);
    TF_OpKernelConstruction_GetAttrInt32List(context, name, values.data(), count, status.get());
    return values;
  }

  TF_OpKernelConstruction* context;
  std::shared_ptr<TF_Status> status = newStatus();
};

// The tensors of one run of a node: its inputs, then each output as it is added.
struct Tensors {
  explicit Tensors(TF_OpKernelContext* context) : context(context), inputs(TF_NumInputs(context)) {
    for (int at = 0; at < inputs; at++) {
      TF_Tensor* tensor = nullptr;
      TF_GetInput(context, at, &tensor, status.get());
      keep(tensor);
    }
  }

  // `spare` is an input that it may overwrite, or -1. False if there is no memory for it.
  bool addOutput(const int64_t* shape, int rank, int spare = -1) {
    const int output = data.size() - inputs;
    return keep(TF_ForwardInputOrAllocateOutput(context, &spare, spare >= 0, output, shape, rank, nullptr, status.get()));
  }

  void fail(const char* message) {
    TF_SetStatus(status.get(), TF_INVALID_ARGUMENT, message);
    TF_OpKernelContext_Failure(context, status.get());
  }

  std::vector<char*> data;

 private:
  bool keep(TF_Tensor* tensor) {
    if (TF_GetCode(status.get()) != TF_OK) return TF_OpKernelContext_Failure(context, status.get()), false;
    // The context keeps the data alive.
    data.push_back(static_cast<char*>(TF_TensorData(tensor)));
    TF_DeleteTensor(tensor);
    return true;
  }

  TF_OpKernelContext* context;
  int inputs;
  std::shared_ptr<TF_Status> status = newStatus();
};

// A Kernel is made from Attributes, and has `run(Tensors&) const`.
template <typename Kernel>
bool registerOperation(const char* name, std::vector<const char*> attributes) {
  const auto status = newStatus();
  TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder(name);
  attributes.insert(attributes.end(), {"Tin: list(type)", "Tout: list(type)"});
  for (const char* attribute : attributes) TF_OpDefinitionBuilderAddAttr(op, attribute);
  TF_OpDefinitionBuilderAddInput(op, "inputs: Tin");
  TF_OpDefinitionBuilderAddOutput(op, "outputs: Tout");
  TF_OpDefinitionBuilderSetShapeInferenceFunction(op, TF_ShapeInferenceContextSetUnknownShape);
  TF_RegisterOpDefinition(op, status.get());
  const auto create = [](TF_OpKernelConstruction* context) -> void* { return new Kernel(Attributes{context}); };
  const auto compute = [](void* held, TF_OpKernelContext* context) {
    Tensors tensors(context);
    static_cast<const Kernel*>(held)->run(tensors);
  };
  const auto destroy = [](void* held) { delete static_cast<Kernel*>(held); };
  TF_RegisterKernelBuilder(name, TF_NewKernelBuilder(name, "CPU", create, compute, destroy), status.get());
  return true;
}
