// The graph engine's statuses, dtypes and formats, and the shapes of its older interface.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "opdev/codes.h"

using UINT32 = uint32_t;

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;
using std::string, std::vector;

constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_NULL_PTR = 50331538, GRAPH_PARAM_INVALID = 50331649, GRAPH_PARAM_OUT_OF_RANGE = 50331652;
constexpr Status SUCCESS = GRAPH_SUCCESS, FAILED = GRAPH_FAILED;

constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM}, UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

#define OPDEV_DTYPE(name, ...) DT_##name = C_DT_##name,
enum DataType { OPDEV_DTYPES(OPDEV_DTYPE) DT_MAX };
#undef OPDEV_DTYPE

#define OPDEV_FORMAT(name, code) FORMAT_##name = code,
enum Format { OPDEV_FORMATS(OPDEV_FORMAT) };
#undef OPDEV_FORMAT

// GetSizeByDataType gives a type of less than a byte as this plus its bits.
constexpr int32_t kDataTypeSizeBitOffset = 1000;

int GetSizeByDataType(DataType);
int64_t GetSizeInBytes(int64_t elements, DataType);
const char* GetFormatName(Format);
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xFFFF; }

class AscendString {
 public:
  AscendString(const char* text = "") : text_(text ? text : "") {}
  AscendString(const char* text, size_t length) : text_(text, length) {}
  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

struct TypeUtils {
  static std::string DataTypeToSerialString(DataType);
  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
  static bool GetDataTypeLength(DataType, uint32_t& length);
};

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}
  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }
  int64_t GetShapeSize() const;
  graphStatus SetDim(size_t axis, int64_t size) {
    if (axis >= dims_.size()) return GRAPH_FAILED;
    dims_[axis] = size;
    return GRAPH_SUCCESS;
  }

 private:
  std::vector<int64_t> dims_;
};

// These belong to compiling a whole graph, which no case does. Hosts may name them, and the linker finds nothing.
class TensorDesc {
 public:
  Shape GetShape() const;
  Shape GetOriginShape() const;
  DataType GetDataType() const;
  Format GetFormat() const;
  Format GetOriginFormat() const;
  void SetShape(const Shape&);
  void SetDataType(DataType);
  void SetFormat(Format);
};

class Operator {
 public:
  TensorDesc GetInputDesc(uint32_t) const;
  TensorDesc GetOutputDesc(uint32_t) const;
  TensorDesc GetInputDescByName(const char*) const;
  TensorDesc GetOutputDescByName(const char*) const;
  graphStatus UpdateOutputDesc(const char*, const TensorDesc&);
  graphStatus GetName(AscendString&) const;
  size_t GetInputsSize() const;
  template <typename Name, typename Value>
  graphStatus GetAttr(const Name&, Value&) const {
    return GetInputsSize();
  }
};

}  // namespace ge
