// What shape inference, dtype inference and tiling are given. The runtime library holds one call's state.
#pragma once

#include <cstring>

#include "opdev/framework/tensors.h"
#include "opdev/site.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

// AnchorInstanceInfo says which of the tensors that are present belong to one declared port.
struct AnchorInstanceInfo {
  size_t GetInstanceStart() const { return start; }
  size_t GetInstanceNum() const { return count; }

  size_t start = 0, count = 0;
};

}  // namespace gert

namespace opdev::framework {

// Side is the inputs or the outputs of a call.
struct Side {
  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> ports;

  const gert::Tensor* present(size_t index) const { return index < tensors.size() ? &tensors[index] : nullptr; }
  const gert::AnchorInstanceInfo* port(size_t index) const { return index < ports.size() ? &ports[index] : nullptr; }
  const gert::Tensor* declared(size_t index, size_t item = 0) const {
    return index < ports.size() && item < ports[index].count ? &tensors[ports[index].start + item] : nullptr;
  }
};

// overflow_tiling_data notes that the host asked for more tiling data than there is room for.
void overflow_tiling_data(size_t bytes, emulation::Site);

}  // namespace opdev::framework

// Declares a getter for each way of naming an input: by its place among those that are present, or by its declared port.
#define OPDEV_INPUT_GETTERS(What, pick)                                                        \
  auto GetInput##What(size_t index) const { return pick(node_.inputs.present(index)); }        \
  auto GetRequiredInput##What(size_t port) const { return pick(node_.inputs.declared(port)); } \
  auto GetOptionalInput##What(size_t port) const { return pick(node_.inputs.declared(port)); } \
  auto GetDynamicInput##What(size_t port, size_t item) const { return pick(node_.inputs.declared(port, item)); }

namespace gert {

struct ComputeNodeInfo {
  const char* GetNodeType() const { return type.c_str(); }
  const char* GetNodeName() const { return type.c_str(); }
  size_t GetIrInputsNum() const { return inputs.ports.size(); }
  size_t GetIrOutputsNum() const { return outputs.ports.size(); }
  size_t GetInputsNum() const { return inputs.tensors.size(); }
  size_t GetOutputsNum() const { return outputs.tensors.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const { return inputs.port(port); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const { return outputs.port(port); }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.present(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.present(index); }
  const RuntimeAttrs* GetAttrs() const { return &attrs; }

  std::string type;
  opdev::framework::Side inputs, outputs;
  RuntimeAttrs attrs;
};

class KernelContext {};

class ExtendedKernelContext : public KernelContext {
 protected:
  static const Tensor* itself(const Tensor* tensor) { return tensor; }
  static const CompileTimeTensorDesc* desc_of(const Tensor* tensor) { return tensor; }
  static const StorageShape* shapes_of(const Tensor* tensor) { return tensor ? &tensor->shape : nullptr; }
  static const Shape* shape_of(const Tensor* tensor) { return tensor ? &tensor->GetOriginShape() : nullptr; }
  static ge::DataType dtype_of(const Tensor* tensor) { return tensor ? tensor->dtype : ge::DT_UNDEFINED; }

  const ComputeNodeInfo& node_;

 public:
  explicit ExtendedKernelContext(const ComputeNodeInfo& node) : node_(node) {}

  OPDEV_INPUT_GETTERS(Desc, desc_of)
  OPDEV_INPUT_GETTERS(Tensor, itself)
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return node_.outputs.present(index); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return node_.inputs.port(port); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const { return node_.outputs.port(port); }
  size_t GetComputeNodeInputNum() const { return node_.GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return node_.GetOutputsNum(); }
  const RuntimeAttrs* GetAttrs() const { return &node_.attrs; }
  const char* GetNodeType() const { return node_.GetNodeType(); }
  const char* GetNodeName() const { return node_.GetNodeName(); }
  const ComputeNodeInfo* GetComputeNodeInfo() const { return &node_; }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  OPDEV_INPUT_GETTERS(Shape, shape_of)
  Shape* GetOutputShape(size_t index, OPDEV_SITE);
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  OPDEV_INPUT_GETTERS(DataType, dtype_of)
  ge::DataType GetOutputDataType(size_t index) const { return dtype_of(node_.outputs.present(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType, OPDEV_SITE);
};

// Ranges serve only graphs with unknown shapes, so a function that infers them is compiled and never run.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  const Range<Shape>* GetInputShapeRange(size_t) const;
  const Range<Shape>* GetRequiredInputShapeRange(size_t) const;
  const Range<Shape>* GetOptionalInputShapeRange(size_t) const;
  const Range<Shape>* GetDynamicInputShapeRange(size_t, size_t) const;
  const Range<Tensor>* GetInputTensorRange(size_t) const;
  const Range<Tensor>* GetOptionalInputTensorRange(size_t) const;
  Range<Shape>* GetOutputShapeRange(size_t);
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(const ComputeNodeInfo& node, void* compile_info) : ExtendedKernelContext(node), compile_info_(compile_info) {}

  const char* GetCompiledJson() const { return "{}"; }
  fe::PlatFormInfos* GetPlatformInfo() const;
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compile_info_);
  }

 private:
  void* compile_info_;
};

class TilingData {
 public:
  TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}

  void* GetData() { return data_; }
  const void* GetData() const { return data_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t bytes, OPDEV_SITE) {
    if (bytes > capacity_) opdev::framework::overflow_tiling_data(bytes, site);
    size_ = bytes;
  }
  void* Expand(size_t bytes, OPDEV_SITE) {
    SetDataSize(size_ + bytes, site);
    return size_ > capacity_ ? nullptr : static_cast<char*>(data_) + size_ - bytes;
  }
  template <typename T>
  ge::graphStatus Append(const T* values, size_t count, OPDEV_SITE) {
    void* const end = Expand(count * sizeof(T), site);
    if (end) std::memcpy(end, values, count * sizeof(T));
    return end ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
  }
  template <typename T>
  ge::graphStatus Append(const T& value, OPDEV_SITE) {
    return Append(&value, 1, site);
  }

 private:
  void* data_;
  size_t capacity_, size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(const ComputeNodeInfo& node, const void* compile_info, TilingData data)
      : ExtendedKernelContext(node), compile_info_(compile_info), data_(data) {}

  OPDEV_INPUT_GETTERS(Shape, shapes_of)
  const StorageShape* GetOutputShape(size_t index) const { return shapes_of(node_.outputs.present(index)); }
  // Only an operator that ignores contiguity is given views, and those are not emulated.
  bool InputIsView(size_t) const { return false; }
  const Stride* GetInputStride(size_t) const { return nullptr; }
  int64_t GetInputOffset(size_t) const { return -1; }

  fe::PlatFormInfos* GetPlatformInfo() const;
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }
  const void* GetCompileInfo() const { return compile_info_; }
  template <typename T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info_);
  }

  TilingData* GetRawTilingData() { return &data_; }
  template <typename T>
  T* GetTilingData(OPDEV_SITE) {
    data_.SetDataSize(sizeof(T), site);
    return sizeof(T) > data_.GetCapacity() ? nullptr : static_cast<T*>(data_.GetData());
  }

  size_t* GetWorkspaceSizes(size_t count, OPDEV_SITE);
  size_t GetWorkspaceNum() const;
  ge::graphStatus SetTilingKey(uint64_t, OPDEV_SITE);
  uint64_t GetTilingKey() const;
  ge::graphStatus SetBlockDim(uint32_t, OPDEV_SITE);
  uint32_t GetBlockDim() const;
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks, OPDEV_SITE) { return SetBlockDim(blocks, site); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetNeedAtomic(bool);
  bool NeedAtomic() const;

  // These change nothing on an Atlas A2 or A3 that runs one kernel at a time.
  ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetDynUBufSize(uint32_t) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetAicpuBlockDim(uint32_t) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetTilingCond(int32_t) { return ge::GRAPH_SUCCESS; }

 private:
  const void* compile_info_;
  TilingData data_;
};

}  // namespace gert

#undef OPDEV_INPUT_GETTERS
