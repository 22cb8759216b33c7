// IMPL_OP and its kin, which give an operator type its inference and its tiling.
#pragma once

#include <functional>
#include <set>

#include "opdev/framework/contexts.h"

namespace opdev::framework {

// Function is one of the host's, with the line that registers it.
template <typename Context>
struct Function {
  std::function<uint32_t(Context*)> call;
  emulation::Site site{nullptr, 0};
};

struct Implementation {
  Function<gert::InferShapeContext> infer_shape;
  Function<gert::InferDataTypeContext> infer_dtype;
  Function<gert::TilingParseContext> parse;
  Function<gert::TilingContext> tiling;
  void* (*new_compile_info)() = nullptr;
  // The declared inputs whose values the host reads.
  std::set<int32_t> read_inputs;
  bool shape_from_kernel = false;
};

Implementation& implementation_of(const char* type);

}  // namespace opdev::framework

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
  using TilingKernelFunc = UINT32 (*)(TilingContext*);
  using TilingParseFunc = UINT32 (*)(TilingParseContext*);
  using KernelFunc = UINT32 (*)(KernelContext*);

  explicit OpImplRegisterV2(const char* type) : own_(&opdev::framework::implementation_of(type)) {}

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function, OPDEV_SITE) {
    own_->infer_shape = {function, site};
    return *this;
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function, OPDEV_SITE) {
    own_->infer_dtype = {function, site};
    return *this;
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput(OPDEV_SITE);
  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t = 0, OPDEV_SITE) {
    own_->tiling = {function, site};
    return *this;
  }
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(TilingParseFunc function, OPDEV_SITE) {
    own_->parse = {function, site};
    own_->new_compile_info = []() -> void* { return new CompileInfo(); };
    return *this;
  }
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(KernelFunc function, OPDEV_SITE) {
    TilingParse<CompileInfo>(TilingParseFunc{}, site);
    own_->parse.call = function;
    return *this;
  }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    own_->read_inputs.insert(inputs);
    return *this;
  }
  OpImplRegisterV2& HostInputs(std::initializer_list<int32_t> inputs) { return InputsDataDependency(inputs); }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs, std::initializer_list<TilingPlacement> = {}) {
    return InputsDataDependency(inputs);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) {
    own_->shape_from_kernel = true;
    return *this;
  }

  // These serve only the compilation of a graph, and the choice among kernels that are built already.
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
  OpImplRegisterV2& GenSimplifiedKey(UINT32 (*)(TilingContext*, char*)) { return *this; }
  OpImplRegisterV2& NullableOutputs(std::initializer_list<int32_t>) { return *this; }
  template <typename... Default>
  OpImplRegisterV2& PrivateAttr(const char*, const Default&...) {
    return *this;
  }

 private:
  opdev::framework::Implementation* own_;
};

using OpImplKernelRegistry = OpImplRegisterV2;

}  // namespace gert

#define OPDEV_JOIN_NOW(a, b) a##b
#define OPDEV_UNIQUE(name, counter) OPDEV_JOIN_NOW(name, counter)
#define IMPL_OP(type) static ::gert::OpImplRegisterV2 OPDEV_UNIQUE(opdev_implementation_, __COUNTER__) = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
