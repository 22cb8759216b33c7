// The shapes, tensors and attributes that shape inference and tiling are shown.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "opdev/framework/types.h"

namespace gert {

struct Shape {
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() {}
  Shape(const std::initializer_list<int64_t>& dims) {
    for (const int64_t size : dims) AppendDim(size);
  }

  size_t GetDimNum() const { return rank_; }
  bool IsScalar() const { return rank_ == 0; }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  int64_t GetShapeSize() const;
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }
  bool operator==(const Shape& other) const { return std::equal(dims_, dims_ + rank_, other.dims_, other.dims_ + other.rank_); }
  bool operator!=(const Shape& other) const { return !(*this == other); }

  void SetScalar() { rank_ = 0; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  void SetDim(size_t axis, int64_t size) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = size;
    rank_ = std::max(rank_, axis + 1);
  }
  Shape& AppendDim(int64_t size) {
    SetDim(rank_, size);
    return *this;
  }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

struct Stride : Shape {
  int64_t GetStride(size_t axis) const { return GetDim(axis); }
};

struct StorageShape {
  StorageShape() {}
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage) : origin_(origin), storage_(storage) {}
  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_, storage_;
};

template <typename T>
class Range {
 public:
  Range(T* least = nullptr, T* most = nullptr) : least_(least), most_(most) {}
  const T* GetMin() const { return least_; }
  const T* GetMax() const { return most_; }
  T* GetMin() { return least_; }
  T* GetMax() { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T *least_, *most_;
};

// No format here is stored otherwise than it is meant.
struct StorageFormat {
  ge::Format GetOriginFormat() const { return format; }
  ge::Format GetStorageFormat() const { return format; }

  ge::Format format = ge::FORMAT_ND;
};

struct CompileTimeTensorDesc : StorageFormat {
  ge::DataType GetDataType() const { return dtype; }
  const StorageFormat& GetFormat() const { return *this; }
  bool IsExist() const { return true; }

  ge::DataType dtype = ge::DT_UNDEFINED;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct Tensor : CompileTimeTensorDesc {
  const StorageShape& GetShape() const { return shape; }
  const Shape& GetOriginShape() const { return shape.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), dtype); }
  TensorPlacement GetPlacement() const { return host_values ? kOnHost : kOnDeviceHbm; }
  // The address of a tensor on the device is one that the host cannot read.
  const void* GetAddr() const;
  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }

  StorageShape shape;
  const void* host_values = nullptr;
};

struct ContinuousVector {
  size_t GetSize() const { return size; }
  size_t GetCapacity() const { return size; }
  const void* GetData() const { return elements; }

  size_t size;
  const void* elements;
};

template <typename T>
struct TypedContinuousVector : ContinuousVector {
  const T* GetData() const { return static_cast<const T*>(elements); }
};

struct ContinuousVectorVector : ContinuousVector {
  const ContinuousVector* Get(size_t index) const { return index < size ? static_cast<const ContinuousVector*>(elements) + index : nullptr; }
};

// As with CANN, nothing checks that an attribute is read as the type that it has.
struct RuntimeAttrs {
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < values.size() ? static_cast<const T*>(values[index]) : nullptr;
  }
  size_t GetAttrNum() const { return values.size(); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
  const ContinuousVectorVector* GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

  std::vector<const void*> values;
};

}  // namespace gert
