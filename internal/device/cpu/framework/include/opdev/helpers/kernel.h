// The helpers that the kernels of CANN's own operator libraries share.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::ONE_REPEAT_BYTE_SIZE; }

template <typename T>
constexpr T FloorDiv(T value, T divisor) {
  return divisor ? value / divisor : value;
}

template <typename T>
constexpr T CeilDiv(T value, T divisor) {
  return divisor ? (value + divisor - 1) / divisor : value;
}

template <typename T>
constexpr T FloorAlign(T value, T unit) {
  return Base::FloorDiv(value, unit) * unit;
}

template <typename T>
constexpr T CeilAlign(T value, T unit) {
  return Base::CeilDiv(value, unit) * unit;
}

}  // namespace Ops::Base
