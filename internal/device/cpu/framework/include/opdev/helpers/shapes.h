// The shape helpers and the usual kinds of inference that CANN's own operator libraries share.
#pragma once

#include "opdev/helpers/log.h"

namespace Ops::Base {

// A case has real shapes, so these serve only branches for graphs.
inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
bool IsUnknownShape(const gert::Shape&);
void SetUnknownShape(int64_t rank, gert::Shape&);

template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  return axis >= -static_cast<int64_t>(rank) && axis < static_cast<int64_t>(rank);
}

bool BroadcastShape(const gert::Shape*, const gert::Shape*, gert::Shape* result);
bool BroadcastShape(const std::vector<const gert::Shape*>&, gert::Shape* result);
ge::graphStatus InferShape4Elewise(gert::InferShapeContext*);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext*);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext*, size_t inputs);
ge::graphStatus InferShape4Reduce(gert::InferShapeContext*);

}  // namespace Ops::Base

namespace opdev::framework {

ge::graphStatus reduce_shape(const gert::Shape&, const std::vector<int64_t>& axes, bool keep, gert::Shape& result);
// integers_of is empty for a tensor that is absent, on the device, or of another dtype.
std::optional<std::vector<int64_t>> integers_of(const gert::Tensor*);

}  // namespace opdev::framework

namespace Ops::Base {

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return opdev::framework::reduce_shape(*shape, {axes, axes + count}, true, *result);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return opdev::framework::reduce_shape(*shape, {axes, axes + count}, false, *result);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keep, gert::Shape* result) {
  return opdev::framework::reduce_shape(*shape, {axes->GetData<T>(), axes->GetData<T>() + count}, keep, *result);
}

template <typename T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); i++) shape.AppendDim(tensor->GetData<T>()[i]);
  return true;
}

template <typename Context>
bool GetConstIntToShape(Context* context, int64_t input, gert::Shape& shape) {
  const auto values = opdev::framework::integers_of(context->GetInputTensor(input));
  if (!values) return false;
  shape.SetScalar();
  for (const int64_t size : *values) shape.AppendDim(size);
  return true;
}

template <typename Context, typename T>
bool GetConstInt(Context* context, int64_t input, T& value) {
  const auto values = opdev::framework::integers_of(context->GetInputTensor(input));
  if (!values || values->empty()) return false;
  value = values->front();
  return true;
}

}  // namespace Ops::Base
