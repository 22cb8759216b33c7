// A list of tensors, which a kernel gets as one address. There lie the offset of the tensors' addresses in bytes,
// then for each tensor its rank and its sizes, then the addresses.
#pragma once

#include "opdev/ascendc/tensor.h"

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* sizes) { sizes_ = sizes; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return sizes_[axis]; }
  T* GetDataPtr() const { return data_; }

  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < rank_; axis++) count *= sizes_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* sizes_ = nullptr;
  uint32_t rank_ = 0, index_ = 0;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t = 0, uint32_t = 0) { Init(list); }
  void Init(void* list, uint32_t = 0, uint32_t = 0) { words_.SetGlobalBuffer(static_cast<uint64_t*>(list)); }

  uint32_t GetSize(OPDEV_SITE) const {
    uint32_t count = 0;
    for (uint64_t at = 1; at < words_.GetValue(0, site) / 8; at = after(at, site)) count++;
    return count;
  }

  template <typename T>
  T* GetDataPtr(uint32_t index, OPDEV_SITE) const {
    return reinterpret_cast<T*>(words_.GetValue(words_.GetValue(0, site) / 8 + index, site));
  }

  template <typename T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, OPDEV_SITE) const {
    desc.data_ = GetDataPtr<T>(index, site);
    uint64_t at = 1;
    for (uint32_t i = 0; i < index; i++) at = after(at, site);
    desc.index_ = index;
    desc.rank_ = words_.GetValue(at, site);
    for (uint32_t axis = 0; desc.sizes_ && axis < desc.rank_; axis++) desc.sizes_[axis] = words_.GetValue(at + 1 + axis, site);
  }

 private:
  // A scalar has a mark in the place of its sizes.
  uint64_t after(uint64_t at, emu::Site site) const { return at + 1 + ::max(uint32_t(words_.GetValue(at, site)), 1u); }

  GlobalTensor<uint64_t> words_;
};

}  // namespace AscendC
